// A row of tabs that the arrow keys move through.

export interface Tab<T extends string> {
  id: T;
  label: string;
  count?: number;
}

interface TabsProps<T extends string> {
  label: string;
  tabs: readonly Tab<T>[];
  selected: T;
  onSelect(id: T): void;
}

export function Tabs<T extends string>({ label, tabs, selected, onSelect }: TabsProps<T>) {
  function move(event: KeyboardEvent, index: number) {
    const targets: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
    const target = targets[event.key];
    if (target === undefined || !(event.currentTarget instanceof HTMLElement)) return;
    event.preventDefault();
    const button = event.currentTarget.parentElement?.querySelectorAll("button")[(target + tabs.length) % tabs.length];
    button?.focus();
    button?.click();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {tabs.map(({ id, label, count }, index) => (
        <button
          key={id}
          type="button"
          role="tab"
          data-tab={id}
          aria-selected={id === selected}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
          onKeyDown={(event) => move(event, index)}
        >
          {label}
          {count ? <span class="count">{count}</span> : null}
        </button>
      ))}
    </div>
  );
}
