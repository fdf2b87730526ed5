import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { SEVERITIES } from '../domain/conflict.ts';
import { Refusal } from '../domain/refusal.ts';
import { kindsOf, RULES } from '../domain/rules/index.ts';
import type { Finding, Rule } from '../domain/rules/rule.ts';
import type { Config } from './config.ts';

const method = z.custom<(...parts: unknown[]) => unknown>(
  (value) => typeof value === 'function',
  'must be a function',
);
const time = z.number().min(0).max(3e10);

const ruleSchema = z.object({
  kind: z.string().regex(/^[a-z][a-z0-9-]{0,63}$/, 'must be lower-case letters, digits and hyphens'),
  about: z.enum(['unit', 'appointment']).optional(),
  check: method,
  lacks: method.optional(),
  unchecked: method.optional(),
});

const findingsSchema = z.array(
  z.object({
    key: z.string(),
    severity: z.enum(SEVERITIES),
    station: z.string(),
    dueAt: time,
    endsAt: z.union([z.number(), z.literal([Infinity, -Infinity])]),
    trips: z.array(z.string()),
    pieces: z.array(z.object({ duty: z.string() })),
    shortfall: z.number().optional(),
    cause: z.object({ kind: z.string(), id: z.string().optional() }),
    explain: z.object({ en: method }),
  }),
);

/** Omloop's rules and the operator's own. */
export async function loadRules({
  ruleModule,
  rule: settings,
}: Pick<Config, 'ruleModule' | 'rule'>): Promise<Rule[]> {
  const rules = [...RULES];
  for (const path of ruleModule) {
    const module = await import(pathToFileURL(resolve(path)).href).catch((error) => {
      throw new Refusal(`${path}: cannot load this rule: ${error.message}`);
    });
    for (const rule of [module.default].flat()) {
      const { error } = ruleSchema.safeParse(rule);
      if (error) throw new Refusal(`${path}: its default export is not a rule: ${faultOf(error)}`);
      if (kindsOf(rules).includes(rule.kind))
        throw new Refusal(`${path}: there is a rule ${rule.kind} already`);
      rules.push(contained(rule));
    }
  }
  const unknown = Object.keys(settings).find((kind) => !kindsOf(rules).includes(kind));
  if (unknown) throw new Refusal(`there is no rule ${unknown}; the rules are ${kindsOf(rules).join(', ')}`);
  return rules;
}

/** A fault in an operator's rule lists that rule as unchecked, and costs no event. */
function contained(rule: Rule): Rule {
  const check = rule.check.bind(rule) as (...parts: unknown[]) => readonly Finding[];
  const orElse = <Result>(work: () => Result, otherwise: (message: string) => Result): Result => {
    try {
      return work();
    } catch (error) {
      return otherwise((error as Error).message);
    }
  };
  return {
    ...rule,
    fallible: true,
    ...(!rule.about && rule.timed && { readsInbound: () => true }),
    lacks:
      rule.lacks &&
      ((run, railway) =>
        orElse(
          () => rule.lacks?.(run, railway),
          () => 'data on which the rule fails',
        )),
    unchecked: (railway, now) =>
      orElse(
        () => [...(rule.unchecked?.(railway, now) ?? [])],
        (message) => [`The rule failed: ${message}.`],
      ),
    check(...parts: unknown[]): readonly Finding[] {
      const findings = check(...parts);
      const { error } = findings?.length === 0 ? {} : findingsSchema.safeParse(findings);
      if (error) throw new Error(`check gave no list of findings: ${faultOf(error)}`);
      return findings.map(({ explain, ...finding }) => ({
        ...finding,
        explain: {
          ...explain,
          en: (say) =>
            orElse(
              () => String(explain.en(say)),
              (message) => `The rule cannot explain this: ${message}.`,
            ),
        },
      }));
    },
  };
}

function faultOf({ issues: [{ path, message }] }: z.ZodError): string {
  return `${z.core.toDotPath(path)} ${message}`.trim();
}
