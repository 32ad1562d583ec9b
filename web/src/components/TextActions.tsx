// Copying and downloading text.

import { Copy, Download } from "lucide-preact";
import { tell } from "../state/ui";
import { Button } from "./controls";

interface TextActionsProps {
  /** Names the text in labels, as in "Copy the Java". */
  what: string;
  fileName: string;
  text: string;
}

export function TextActions({ what, fileName, text }: TextActionsProps) {
  return (
    <>
      <Button look="icon" icon={Copy} label={`Copy ${what}`} disabled={!text} onClick={() => copy(text, what)} />
      <Button
        look="icon"
        icon={Download}
        label={`Download ${what}`}
        disabled={!text}
        onClick={() => download(text, fileName)}
      />
    </>
  );
}

export async function copy(text: string, what: string) {
  try {
    await navigator.clipboard.writeText(text);
    tell(`Copied ${what}.`);
  } catch {
    tell(`The browser did not allow copying ${what}.`);
  }
}

function download(text: string, fileName: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
