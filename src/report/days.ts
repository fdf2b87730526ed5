import { date } from '../../domain/events/values.ts';
import { Refusal } from '../../domain/refusal.ts';
import { addDays, DAY, toSeconds } from '../../domain/time.ts';

const MAX_DAYS = 366;

type Flags = Readonly<Partial<Record<'date' | 'from' | 'to', string>>>;

/** The days that the flags name, if they name any. */
export function daysAsked(flags: Flags): string[] | undefined {
  const [day, from, to] = (['date', 'from', 'to'] as const).map((name) => {
    const { data, error } = date.optional().safeParse(flags[name]);
    if (error) throw new Refusal(`--${name} ${error.issues[0].message}`);
    return data;
  });
  if (!from && !to) return day ? [day] : undefined;
  if (day || !from || !to) throw new Refusal('give either --date, or both --from and --to');
  const length = (toSeconds(to) - toSeconds(from)) / DAY + 1;
  if (length < 1) throw new Refusal('--from must not be after --to');
  if (length > MAX_DAYS) throw new Refusal(`one report takes at most ${MAX_DAYS} days`);
  return Array.from({ length }, (_, index) => addDays(from, index));
}
