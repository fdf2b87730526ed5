/**
 * A `word` has up to 255 bytes and a `name` up to {@link MAX_NAME_BYTES}; both sort by their bytes. A `date` is
 * given as 2027-01-04, and a `time` as 2027-01-04T08:00:00Z. `text` and `bytes` may be long, and Oracle wants
 * such a value last in its statement.
 */
export type ColumnType = 'word' | 'name' | 'integer' | 'real' | 'date' | 'time' | 'text' | 'bytes';

export const MAX_NAME_BYTES = 4000;

export interface Table {
  readonly name: string;
  readonly keys: readonly string[];
  /** The keys, and then the others. */
  readonly columns: readonly string[];
  readonly types: readonly ColumnType[];
}

type Columns = Readonly<Record<string, ColumnType>>;

export function table(name: string, keys: Columns, others: Columns): Table {
  const all = { ...keys, ...others };
  return { name, keys: Object.keys(keys), columns: Object.keys(all), types: Object.values(all) };
}

export const HEAD = table(
  'omloop_head',
  { stream: 'word' },
  {
    epoch: 'integer',
    batch: 'integer',
    conflicts_written: 'integer',
    dead_letters_written: 'integer',
    conflicts_published: 'integer',
    dead_letters_published: 'integer',
    holder: 'word',
    site: 'word',
  },
);

export const ENTRIES = table('omloop_entries', { map_name: 'word', entry_key: 'name' }, { body: 'bytes' });

export const OFFSETS = table(
  'omloop_offsets',
  { topic: 'word', part: 'integer' },
  { next_offset: 'integer', stamp: 'integer', since_stamp: 'integer' },
);

export const JOURNAL = table('omloop_journal', { batch: 'integer' }, { stored_at: 'integer', body: 'bytes' });

/** The commits that the archive has yet to get, each with its raw input. The first is its cursor. */
export const UNARCHIVED = table('omloop_unarchived', { batch: 'integer' }, { body: 'bytes' });

/** A row for each time that a leader or a stream began. With `renamed_up_to`, it overrules the journal's `stream`. */
export const TERMS = table(
  'omloop_terms',
  { id: 'word' },
  { stream: 'word', batch: 'integer', began: 'integer', renamed_up_to: 'integer' },
);

export const OUTBOX = table(
  'omloop_outbox',
  { channel: 'word', seq: 'integer' },
  { stored_at: 'integer', record_key: 'name', body: 'text' },
);

export const COMMANDS = table('omloop_commands', { id: 'name' }, { stored_at: 'integer', body: 'text' });

export const CONFLICTS = table(
  'omloop_conflicts',
  { id: 'name' },
  {
    kind: 'word',
    severity: 'word',
    service_date: 'date',
    due_at: 'time',
    station: 'name',
    trips: 'name',
    duties: 'name',
    units: 'name',
    shortfall: 'real',
    cause_kind: 'name',
    cause_id: 'name',
    message: 'name',
    state: 'word',
    reason: 'word',
    stored_at: 'integer',
  },
);

export const INBOX = table('omloop_inbox', { id: 'word' }, { posted: 'integer', body: 'bytes' });

export const COMMITS = table('omloop_commits', { batch: 'integer' }, { body: 'bytes' });

const PRESENCE = { expires: 'integer', protocol: 'integer', state: 'text' } as const;

/** The processes that serve this network, and the nodes over which many networks are spread. */
export const MEMBERS = table('omloop_members', { id: 'word' }, PRESENCE);
export const NODES = table('omloop_nodes', { id: 'word' }, PRESENCE);

export const SESSIONS = table('omloop_sessions', { id: 'word' }, { expires: 'integer', body: 'text' });

/** A row for each day that has been reported on. */
export const REPORTS = table(
  'omloop_reports',
  { day: 'date' },
  { state: 'word', first_at: 'time', last_at: 'time', hours: 'integer', undone_commits: 'integer' },
);

/** No such name may end in that of another table, since a network's name goes in front of it. */
function byDay(name: string, dimensions: string, measures: string): Table {
  const all = (names: string, type: ColumnType): Columns =>
    Object.fromEntries(names.split(' ').map((column) => [column, type]));
  const others = { ...all(dimensions, 'name'), ...all(measures, 'integer') };
  return table(`omloop_${name}_by_day`, { day: 'date', seq: 'integer' }, others);
}

const FACETS = 'kind line station unit_type cause';
const OUTCOMES = 'applied superseded rejected waited';
const TIMES = 'timed resolve_seconds under_2_min under_5_min under_15_min under_30_min under_60_min';

export const BY_DAY = {
  events: byDay('events', 'facet name', OUTCOMES),
  decisions: byDay('decisions', FACETS, OUTCOMES),
  defects: byDay('defects', 'unit_type', 'reported'),
  punctuality: byDay('punctuality', 'line station', 'arrivals under_3_min under_5_min late_seconds'),
  conflicts: byDay('conflicts', FACETS, `opened resolved overtaken ${TIMES}`),
};

/** A backup has these too, since they outlast the archive that they were made from. */
export const REPORT_TABLES = [REPORTS, ...Object.values(BY_DAY)];

export const MIGRATIONS = table('omloop_migrations', { version: 'integer' }, {});

/** All that a store holds, but for its format. */
export const TABLES = [
  HEAD,
  ENTRIES,
  OFFSETS,
  JOURNAL,
  UNARCHIVED,
  TERMS,
  OUTBOX,
  COMMANDS,
  CONFLICTS,
  INBOX,
  ...REPORT_TABLES,
];

/** What running nodes tell each other, which no backup needs. */
export const PASSING_TABLES = [COMMITS, MEMBERS, NODES, SESSIONS];
