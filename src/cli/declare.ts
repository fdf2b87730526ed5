import { type Command, program } from 'commander';
import type { OptionSpec } from '../options.ts';

/** Each command's code is loaded only when it runs, so that help comes at once. */
export function command(
  usage: string,
  description: string,
  options: Record<string, OptionSpec>,
  help: string,
): Command {
  const made = program.command(usage).description(description).addHelpText('after', `\n${help}`);
  for (const { flag, help, repeats } of Object.values(options)) {
    if (repeats) made.option(flag, help, (value: string, earlier: string[] = []) => [...earlier, value]);
    else made.option(flag, help);
  }
  return made;
}

export const CONFIG = {
  config: { flag: '--config <file>', help: 'a YAML or JSON file with these options as keys' },
};
