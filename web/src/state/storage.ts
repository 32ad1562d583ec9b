// Browser storage, which may be switched off or full. The page works without it.

type Area = "localStorage" | "sessionStorage";

export function readStored(key: string, area: Area = "localStorage"): string | null {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

export function store(key: string, value: string, area: Area = "localStorage") {
  try {
    window[area].setItem(key, value);
  } catch (error) {
    console.warn(`${key} will not survive a reload`, error);
  }
}
