// The launch facts of one kernel: its range and its arguments.

import { Import } from "lucide-preact";
import { Button, Empty, Field, Toggle } from "../components/controls";
import { currentKernel } from "../state/compilation";
import { change, draft, type LaunchForm } from "../state/draft";
import { emptyForm, toForm } from "../state/launch";
import { status, takeFactsFromMain } from "../state/run";
import { methodName } from "./format";

const RANGE = [
  ["global", "work-items"],
  ["local", "group"],
  ["tile", "per item"],
  ["warp", "true or false"],
] as const;

export function LaunchPanel() {
  const kernel = currentKernel.value;
  if (!kernel) return <Empty>Launch facts describe a kernel, and there is none yet.</Empty>;
  const { launches, specialised } = draft.value;
  const form = launches[kernel.name] ?? emptyForm;
  const suggested = toForm(kernel.signature?.suggestion ?? {});
  const edit = (changes: Partial<LaunchForm>) =>
    change({ specialised: true, launches: { ...launches, [kernel.name]: { ...form, ...changes } } });
  return (
    <div class="launch">
      <div class="heading">
        <Toggle
          label={`Specialise ${methodName(kernel.name)} on this launch`}
          checked={specialised}
          onChange={(specialised) => change({ specialised })}
        />
        <TakeFromMain />
      </div>
      <div class="fields">
        {RANGE.map(([key, hint]) => (
          <Field
            key={key}
            label={key}
            hint={hint}
            value={form[key]}
            placeholder={suggested[key]}
            onInput={(text) => edit({ [key]: text })}
          />
        ))}
      </div>
      <div class="fields">
        {kernel.signature?.parameters.map(({ name, type }) => (
          <Field
            key={name}
            label={name}
            hint={type}
            value={Object.hasOwn(form.args, name) ? (form.args[name] ?? "") : ""}
            placeholder={suggested.args[name]}
            onInput={(text) => edit({ args: { ...form.args, [name]: text } })}
          />
        ))}
      </div>
    </div>
  );
}

export function TakeFromMain() {
  return (
    <Button
      look="outlined"
      icon={Import}
      label="Take from main"
      title="Run main, and use the launch that it makes"
      disabled={status.value.state === "running"}
      onClick={takeFactsFromMain}
    />
  );
}
