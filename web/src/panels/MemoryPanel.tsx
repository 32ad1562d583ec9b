// The user's types in local and private memory: their layouts, and what the kernel takes.

import type { Allocation, KernelMemory, PlacedMember } from "milliner";
import { Empty } from "../components/controls";
import { shown } from "../state/compilation";
import { counted, methodName } from "./format";

export function MemoryPanel() {
  const kernels = shown.value?.results[0]?.memory.filter(({ allocations }) => allocations.length > 0) ?? [];
  if (kernels.length === 0) return <Empty>No kernel here uses local or private memory.</Empty>;
  return (
    <div class="memory">
      {kernels.map((memory) => (
        <KernelSummary key={memory.kernel} memory={memory} />
      ))}
    </div>
  );
}

function KernelSummary({ memory: { kernel, localBytes, localLimit, allocations } }: { memory: KernelMemory }) {
  const byType = Map.groupBy(allocations, ({ space, type }) => `${space} ${type}`);
  return (
    <section>
      <div class="heading">
        <span>
          <b>{methodName(kernel)}</b> takes {counted(localBytes, "byte")} of local memory for each group, of{" "}
          {localLimit >> 10} KiB at most
        </span>
        <meter value={localBytes} max={localLimit} title={`of ${counted(localLimit, "byte")}`} />
      </div>
      <div class="layouts">
        {[...byType].map(
          ([key, [first, ...others]]) => first && <Layout key={key} allocation={first} others={others} />,
        )}
      </div>
    </section>
  );
}

function Layout({ allocation, others }: { allocation: Allocation; others: Allocation[] }) {
  const { space, type, bytes, members } = allocation;
  const names = [allocation, ...others].flatMap(({ name }) => name ?? []).join(", ");
  return (
    <table class="layout">
      <caption>
        <span class={`space ${space}`}>{space}</span> <b>{type}</b> {names}
        <small>
          {counted(bytes, "byte")}
          {others.length > 0 && " each"}
        </small>
      </caption>
      {members.length > 0 && (
        <thead>
          <tr>
            <th>Member</th>
            <th>Type</th>
            <th class="number">Offset</th>
            <th class="number">Bytes</th>
          </tr>
        </thead>
      )}
      <tbody>{rows(members, "")}</tbody>
    </table>
  );
}

function rows(members: PlacedMember[], path: string): preact.JSX.Element[] {
  return members.flatMap(({ name, type, length, offset, bytes, members: inner }) => [
    <tr key={path + name}>
      <td>{path + name}</td>
      <td>{length == null ? type : `${type}[${length}]`}</td>
      <td class="number">{offset}</td>
      <td class="number">{bytes}</td>
    </tr>,
    ...rows(inner, `${path}${name}${length == null ? "" : "[0]"}.`),
  ]);
}
