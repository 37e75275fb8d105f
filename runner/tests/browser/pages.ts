// The results that the tests look at, and the built program that makes pages of them.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";

export const HOSTILE = `</textarea></pre>"'><img src=x onerror=alert(1)><script>alert(1)</script>&amp;`;
export const RERUN = "tfcorner run 'tests/zones/ a long name, which wraps on a narrow screen' -e tofu@1.11.5";

const TERRAFORMS = ["1.3.9", "1.5.7", "1.7.5", "1.8.5", "1.9.8", "1.10.3", "1.11.2", "1.13.5", "1.14.9", "1.15.5"];
const ENGINES = [...TERRAFORMS.map((version) => `terraform@${version}`), "tofu@1.9.1", "tofu@1.11.5"];

interface Case {
  scenario: string;
  engine: string;
  [key: string]: unknown;
}

/** A scenario that passes on all twelve engines but those that `on` picks, where it has `other`. */
function row(scenario: string, all: object = {}, on = /^$/, other: object = {}): Case[] {
  const own = (engine: string) => (on.test(engine) ? other : {});
  return ENGINES.map((engine) => ({ scenario, engine, protocol: 6, verdict: "pass", ...all, ...own(engine) }));
}

const symptom = { message: "output `size`: wrong `planned`", expected: "4", actual: "null" };
const bug = { verdict: "known_bug", known_bug: { releases: "terraform < 1.6 || tofu", symptoms: [symptom] } };
const failure = { message: "the output differs", actual: HOSTILE };
const failed = { verdict: "fail", steps: [{ kind: "plan", name: "p", verdict: "fail", failures: [failure] }] };
const cited = { description: "A default fills in the size.", upstream: ["hashicorp/terraform#31978"] };

/** By name, the one that fails comes last, behind more than a screen of others. */
export const CASES = [
  ...row("manifests/update"),
  ...row("manifests/create", {}, /1\.3\.9/, { verdict: "skip" }),
  ...row("upstream/on-both", cited, /1\.[35]\.|tofu/, bug),
  ...row("upstream/on-terraform", {}, /terraform/, bug),
  ...row(`zones/${HOSTILE.replaceAll("/", "")}`, { description: HOSTILE, upstream: [HOSTILE], rerun: HOSTILE }),
  ...Array.from({ length: 25 }, (_, index) => row(`zones/fine-${index}`)).flat(),
  ...row("zones/update", { rerun: RERUN }, /tofu@1\.11/, failed),
];

/** Runs the built program in the test's own directory, and gives the address of the page that it writes. */
export function pageOf(args: string[], files: Record<string, string>, status: number): string {
  for (const [name, text] of Object.entries(files)) writeFileSync(test.info().outputPath(name), text);
  const program = resolve(process.env.TFCORNER || `${import.meta.dirname}/../../../target/debug/tfcorner`);
  const env = { ...process.env, GITHUB_ACTIONS: "false" };
  const ran = spawnSync(program, [...args, "--html", "page.html"], { cwd: test.info().outputPath(), env });
  expect(ran.status, `${ran.error ?? ran.stderr}`).toBe(status);
  return pathToFileURL(test.info().outputPath("page.html")).href;
}

export function report(cases = CASES, status = 1): string {
  return pageOf(["report", "results.json"], { "results.json": JSON.stringify({ format_version: 1, cases }) }, status);
}
