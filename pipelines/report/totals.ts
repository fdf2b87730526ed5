import { type DayReport, type Facet, SECTION_NAMES, SECTIONS, type Section } from './report.ts';

export type Sums<Name extends Section> = Readonly<
  Record<(typeof SECTIONS)[Name]['measures'][number], number>
>;

export type Group<Name extends Section> = readonly [name: string | null, sums: Sums<Name>];

/** The sums of any number of days, by one facet at a time, in memory that does not grow with their rows. */
export class Totals {
  readonly days: Omit<DayReport, 'rows'>[] = [];
  readonly #groups = new Map<string, Map<string | null, number[]>>();

  add({ rows, ...about }: DayReport): void {
    this.days.push(about);
    for (const section of SECTION_NAMES) {
      const { dimensions } = SECTIONS[section];
      for (const row of rows[section]) {
        const names = row.slice(0, dimensions.length) as (string | null)[];
        const numbers = row.slice(dimensions.length) as number[];
        const facets =
          section === 'events' ? [names] : dimensions.map((facet, index) => [facet, names[index]]);
        for (const [facet, name] of facets) this.#count(`${section} ${facet}`, name, numbers);
        if (section !== 'events' || names[0] === 'kind') this.#count(`${section} day`, about.day, numbers);
      }
    }
  }

  by<Name extends Section>(section: Name, facet: Facet | 'day'): Group<Name>[] {
    const groups = this.#groups.get(`${section} ${facet}`) ?? [];
    return [...groups].map(([name, numbers]) => [name, named(section, (index) => numbers[index])]);
  }

  /** Of one day, or of all. */
  of<Name extends Section>(section: Name, day?: string): Sums<Name> {
    const days = [...(this.#groups.get(`${section} day`) ?? [])].filter(([each]) => each === (day ?? each));
    return named(section, (index) => days.reduce((sum, [, numbers]) => sum + numbers[index], 0));
  }

  #count(key: string, name: string | null, numbers: readonly number[]): void {
    const sums = this.#groups.getOrInsertComputed(key, () => new Map()).getOrInsertComputed(name, () => []);
    for (const [index, number] of numbers.entries()) sums[index] = (sums[index] ?? 0) + number;
  }
}

function named<Name extends Section>(section: Name, sumAt: (index: number) => number): Sums<Name> {
  const entries = SECTIONS[section].measures.map((measure, index) => [measure, sumAt(index)]);
  return Object.fromEntries(entries);
}

/** The events that have their last outcome. */
export function settled({ applied, superseded, rejected }: Sums<'events'>): number {
  return applied + superseded + rejected;
}
