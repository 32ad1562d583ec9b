// The page's header: the gallery, opening a file, sharing and the theme.

import { FolderOpen, Link, Moon, Sun } from "lucide-preact";
import { useRef } from "preact/hooks";
import { Button, Select } from "../components/controls";
import { copy } from "../components/TextActions";
import { gallery } from "../gallery";
import { draft, MAX_SOURCE_BYTES, open } from "../state/draft";
import { shareLink } from "../state/persistence";
import { dark, tell, toggleTheme } from "../state/ui";

export function Header() {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <header>
      <h1>
        <img src="./hat.svg" alt="" width={26} height={26} />
        Milliner
      </h1>
      <p class="tagline">Java in, CUDA and OpenCL out</p>
      <nav class="tools" aria-label="Program">
        <Gallery />
        <input type="file" accept=".java" hidden ref={picker} onChange={(event) => openFile(event.currentTarget)} />
        <Button icon={FolderOpen} label="Open" title="Open a Java file" onClick={() => picker.current?.click()} />
        <Button icon={Link} label="Share" title="Copy a link to this program" onClick={share} />
        <Button
          look="icon"
          icon={dark.value ? Sun : Moon}
          label={dark.value ? "Light theme" : "Dark theme"}
          onClick={toggleTheme}
        />
      </nav>
    </header>
  );
}

function Gallery() {
  const current = gallery.find(({ program }) => program.source === draft.value.source);
  const options = gallery.map(({ title }) => [title, title] as const);
  const choose = (title: string) => {
    const example = gallery.find((candidate) => candidate.title === title);
    if (example) open(example.program);
  };
  return (
    <Select
      label="Examples"
      value={current?.title ?? ""}
      options={current ? options : [["", "Examples"], ...options]}
      onChange={choose}
    />
  );
}

async function openFile(input: HTMLInputElement) {
  const file = input.files?.[0];
  input.value = "";
  if (!file) return;
  if (file.size > MAX_SOURCE_BYTES) tell(`${file.name} is larger than ${MAX_SOURCE_BYTES >> 20} MB.`);
  else open({ name: file.name, source: await file.text() });
}

async function share() {
  const link = await shareLink();
  history.replaceState(null, "", link);
  await copy(link, "the link");
}
