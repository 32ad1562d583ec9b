// Small labelled controls.

import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface ButtonProps {
  icon: LucideIcon;
  label: string;
  /** `icon` hides the label, and `quiet` hides it on a narrow screen. */
  look?: "icon" | "quiet" | "outlined" | "primary";
  title?: string;
  disabled?: boolean;
  onClick(): void;
}

export function Button({ icon: Icon, label, look = "quiet", title = label, disabled, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-label={label}
      title={title}
      disabled={disabled}
      onClick={() => onClick()}
    >
      <Icon size={15} aria-hidden />
      <span>{label}</span>
    </button>
  );
}

interface SelectProps<T extends string> {
  label: string;
  value: T;
  options: readonly (readonly [value: T, text: string])[];
  onChange(value: T): void;
}

export function Select<T extends string>({ label, value, options, onChange }: SelectProps<T>) {
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as T)}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

interface ToggleProps {
  label: string;
  title?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Toggle({ label, title, checked, onChange }: ToggleProps) {
  return (
    <label class="toggle" title={title}>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  value: string;
  placeholder?: string;
  onInput(value: string): void;
}

export function Field({ label, hint, value, placeholder, onInput }: FieldProps) {
  return (
    <label class="field">
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
      <input
        type="text"
        aria-label={label}
        spellcheck={false}
        autocomplete="off"
        value={value}
        placeholder={placeholder}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

export function Empty({ children, action }: { children: ComponentChildren; action?: ComponentChildren }) {
  return (
    <div class="empty">
      <p>{children}</p>
      {action}
    </div>
  );
}
