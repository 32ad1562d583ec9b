// The lists of what the compiler says: problems, and the optimiser's remarks.

import { Check, CircleAlert, type LucideIcon, Minus, TriangleAlert } from "lucide-preact";
import type { Location } from "milliner";
import type { ComponentChildren } from "preact";
import { Empty } from "../components/controls";
import { destination } from "../editor/JavaEditor";
import { diagnostics, remarks } from "../state/compilation";
import { draft } from "../state/draft";
import { hovered } from "../state/linking";
import { TakeFromMain } from "./LaunchPanel";

export function ProblemsPanel() {
  if (diagnostics.value.length === 0) return <Empty>No problems.</Empty>;
  return (
    <ul class="messages">
      {diagnostics.value.map(({ severity, message, location, notes, help, rendered }) => (
        <Message
          key={rendered}
          kind={severity}
          icon={severity === "error" ? CircleAlert : TriangleAlert}
          location={location}
        >
          {message}
          {[...notes, help].map((note) => note && <small key={note}>{note}</small>)}
        </Message>
      ))}
    </ul>
  );
}

export function RemarksPanel() {
  const { literal, specialised } = draft.value;
  if (remarks.value.length === 0) {
    if (literal) return <Empty>At -O0 the optimiser leaves the code alone.</Empty>;
    if (specialised) return <Empty>The optimiser has nothing to report.</Empty>;
    return (
      <Empty action={<TakeFromMain />}>
        This code serves any launch. The optimiser does its work once it has the facts of one.
      </Empty>
    );
  }
  return (
    <ul class="messages">
      {remarks.value.map(({ pass, applied, message, location }, index) => (
        <Message key={index} kind={applied ? "applied" : "declined"} icon={applied ? Check : Minus} location={location}>
          <b>{pass}</b> {message}
        </Message>
      ))}
    </ul>
  );
}

interface MessageProps {
  kind: string;
  icon: LucideIcon;
  location?: Location | null;
  children: ComponentChildren;
}

function Message({ kind, icon: Icon, location, children }: MessageProps) {
  const place = location?.file === draft.value.name ? location : undefined;
  const point = (lines: number[]) => {
    hovered.value = lines.length > 0 ? { lines: new Set(lines) } : undefined;
  };
  const go = () => {
    destination.value = place && { start: place.start };
  };
  return (
    <li class={kind}>
      <button
        type="button"
        onClick={go}
        onPointerEnter={() => point(place ? [place.line] : [])}
        onPointerLeave={() => point([])}
      >
        <Icon size={14} aria-label={kind} />
        <span class="text">{children}</span>
        {place && <span class="place">line {place.line}</span>}
      </button>
    </li>
  );
}
