// The tabbed panels under an editor.

import type { Signal } from "@preact/signals";
import type { ComponentChildren, FunctionComponent } from "preact";
import { type Tab, Tabs } from "./Tabs";

interface DrawerProps<T extends string> {
  label: string;
  tabs: (Tab<T> & { panel: FunctionComponent })[];
  selected: Signal<T>;
  /** Controls at the end of the bar. */
  children?: ComponentChildren;
}

export function Drawer<T extends string>({ label, tabs, selected, children }: DrawerProps<T>) {
  const tab = tabs.find(({ id }) => id === selected.value);
  const select = (id: T) => {
    selected.value = id;
  };
  return (
    <section class="pane drawer" aria-label={label}>
      <div class="bar">
        <Tabs label={label} tabs={tabs} selected={selected.value} onSelect={select} />
        <div class="tools">{children}</div>
      </div>
      <div class="panel" role="tabpanel" aria-label={tab?.label}>
        {tab && <tab.panel />}
      </div>
    </section>
  );
}
