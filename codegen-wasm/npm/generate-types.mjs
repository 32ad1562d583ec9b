// Writes src/types.ts from the file of JSON Schemas that the Rust types give.

import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const { requests, results } = JSON.parse(readFileSync(process.argv[2], "utf8"));

// The generator would copy a type wherever a reference to it has a description or a default beside it.
const plain = (_key, value) => {
  if (value?.allOf?.length !== 1) return value;
  const tsType = value.allOf[0].$ref.split("/").pop();
  // A variant that wraps a struct has its tag beside the reference.
  const tags = Object.entries(value.properties ?? {}).map(([key, tag]) => ` & { ${key}: "${tag.const}" }`);
  return { description: value.description, tsType: tsType + tags.join("") };
};

// A type that goes both ways keeps the form that requests allow.
const definitions = JSON.parse(JSON.stringify({ ...results.definitions, ...requests.definitions }), plain);
const types = await compile({ type: "object", definitions }, "Root", {
  additionalProperties: false,
  bannerComment: "// Generated from the Rust types by `cargo xtask site`.",
  unreachableDefinitions: true,
});
const withoutRoot = types
  .replace("export interface Root {}\n", "")
  .replaceAll(/( \*\n)? \* This interface was referenced by .*\n \* via the `definition` .*\n/g, "")
  .replaceAll("/**\n */\n", "");
writeFileSync(new URL("src/types.ts", import.meta.url), withoutRoot);
