// The playground's entry point.

import { render } from "preact";
import { App } from "./App";
import { startCompiling } from "./state/compilation";
import { restoreDraft } from "./state/persistence";
import { findDevices } from "./state/server";
import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/editor.css";
import "./styles/panels.css";

await restoreDraft();
void startCompiling();
render(<App />, document.body);
await findDevices();
