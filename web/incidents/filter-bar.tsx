import { memo, type ReactNode, useMemo, useState } from 'react';
import { useKindName } from '../kinds.ts';
import { useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { type Filters, useView } from '../state/view.ts';
import { stationName } from './titles.ts';
import { WORDS } from './words.ts';

type Choice = Exclude<keyof Filters, 'search'>;

const CHOICES: readonly Choice[] = ['line', 'station', 'fleet', 'kind'];
const collator = new Intl.Collator(undefined, { numeric: true });

function setFilter(name: keyof Filters, value: string): void {
  useView.setState(({ filters }) => ({ filters: { ...filters, [name]: value } }));
}

function valuesOf(choice: Choice): (string | undefined)[] {
  const { trips, stations, units, conflicts } = useLive.getState();
  if (choice === 'station') return [...stations.keys()];
  if (choice === 'line') return Array.from(trips.values(), ({ line }) => line);
  if (choice === 'fleet') return Array.from(units.values(), ({ unitType }) => unitType);
  return Array.from(conflicts.values(), ({ kind }) => kind);
}

/** Its options are gathered as it is approached, so that they cost nothing and stand still while it is open. */
function Filter({ choice }: { choice: Choice }): ReactNode {
  const label = useWords(WORDS)[choice];
  const kindName = useKindName();
  const value = useView((view) => view.filters[choice]);
  const connection = useLive((live) => live.connection);
  const [approaches, setApproaches] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: these two say when to look again
  const values = useMemo(() => new Set(valuesOf(choice)), [choice, approaches, connection]);
  const nameOf = (id: string): string => {
    if (choice === 'station') return stationName(useLive.getState(), id);
    return choice === 'kind' ? kindName(id) : id;
  };
  const options = [...new Set([...values, value])]
    .flatMap((id) => (id ? { id, name: nameOf(id) } : []))
    .sort((a, b) => collator.compare(a.name, b.name));
  const approach = (): void => setApproaches(approaches + 1);
  return (
    <select
      aria-label={label}
      className={value ? 'set' : undefined}
      value={value}
      onFocus={approach}
      onPointerEnter={approach}
      onChange={({ target }) => setFilter(choice, target.value)}
    >
      <option value="">{label}</option>
      {options.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}

export const FilterBar = memo(function FilterBar(): ReactNode {
  const words = useWords(WORDS);
  const search = useView((view) => view.filters.search);
  return (
    <search className="filter-bar">
      <input
        id="search"
        type="search"
        aria-label={words.search}
        placeholder={words.search}
        autoComplete="off"
        value={search}
        onChange={({ target }) => setFilter('search', target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
          event.preventDefault();
          document.getElementById('incidents')?.focus();
        }}
      />
      {CHOICES.map((choice) => (
        <Filter key={choice} choice={choice} />
      ))}
    </search>
  );
});
