import { type ReactNode, useState } from 'react';
import type { PlanFindings } from '../../domain/desk/detail-types.ts';
import type { DeskStatus } from '../../domain/desk/types.ts';
import { useAnswer } from '../detail/answer.ts';
import { Pending } from '../detail/details.tsx';
import { dueOf } from '../incidents/grouping.ts';
import { stationName, trainNumber } from '../incidents/titles.ts';
import { useKindName } from '../kinds.ts';
import { useClock, useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { usePreferences } from '../state/view.ts';
import { Modal } from './modal.tsx';
import { useShortcuts } from './shortcuts.ts';
import { WORDS } from './words.ts';
import './coverage.css';

const PAGE = 50;
const PAUSE_MILLISECONDS = 5000;

/** How many rules lack data, and which. Their reasons are a key away. */
export function Unchecked({ unchecked }: Pick<DeskStatus, 'unchecked'>): ReactNode {
  const words = useWords(WORDS);
  const kindName = useKindName();
  const language = usePreferences((preferences) => preferences.language);
  const [open, setOpen] = useState(false);
  useShortcuts({ w: unchecked.length > 0 && (() => setOpen(true)) });
  if (unchecked.length === 0) return <span className="figure">{words.allChecked}</span>;
  const kinds = [...new Set(unchecked.map(({ kind }) => kind))];
  const reasonsOf = (kind: string): string =>
    unchecked.flatMap((each) => (each.kind === kind ? each.reason[language] : [])).join(' ');
  return (
    <div>
      <button type="button" className="link wrong" aria-keyshortcuts="w" onClick={() => setOpen(true)}>
        {words.unchecked}: {words.rules(kinds.length)}
      </button>{' '}
      {kinds.map(kindName).join(', ')}
      {open && (
        <Modal title={words.unchecked} onClose={() => setOpen(false)}>
          <table className="listing">
            <tbody>
              {kinds.map((kind) => (
                <tr key={kind}>
                  <th scope="row">{kindName(kind)}</th>
                  <td>{reasonsOf(kind)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Modal>
      )}
    </div>
  );
}

function FindingPages(): ReactNode {
  const words = useWords(WORDS);
  const kindName = useKindName();
  const clock = useClock();
  const live = useLive();
  const [offset, setOffset] = useState(0);
  const url = `api/plan-findings?offset=${offset}&limit=${PAGE}`;
  const answer = useAnswer<PlanFindings>(url, '', PAUSE_MILLISECONDS);
  const { total = 0, findings = [] } = answer.body ?? {};
  return (
    <>
      <p className="quiet">{words.findingsHint}</p>
      <p>
        <button type="button" disabled={offset === 0} onClick={() => setOffset(offset - PAGE)}>
          {words.earlier}
        </button>{' '}
        <button type="button" disabled={offset + PAGE >= total} onClick={() => setOffset(offset + PAGE)}>
          {words.later}
        </button>{' '}
        {findings.length > 0 && words.page(offset + 1, offset + findings.length, total)}
      </p>
      <Pending answer={answer} />
      <table className="listing">
        <tbody>
          {findings.map((finding) => (
            <tr key={finding.id}>
              <th scope="row">
                {clock.day(dueOf(finding))} {clock.time(dueOf(finding))}
              </th>
              <td>{kindName(finding.kind)}</td>
              <td>{stationName(live, finding.station)}</td>
              <td>{finding.trips.map((trip) => trainNumber(live, finding.date, trip)).join(', ')}</td>
              <td>{clock.duration(finding.shortfall ?? 0)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

/** The overlaps that the plan itself holds. There can be thousands, so they come a page at a time. */
export function Findings(): ReactNode {
  const words = useWords(WORDS);
  const [open, setOpen] = useState(false);
  const minute = useLive(({ now }) => Math.floor(now / 60));
  const trips = useLive((live) => live.trips.size);
  const { body } = useAnswer<PlanFindings>(
    'api/plan-findings?limit=1',
    `${minute} ${trips}`,
    PAUSE_MILLISECONDS,
  );
  useShortcuts({ p: !!body?.total && (() => setOpen(true)) });
  return (
    <>
      {!!body?.total && (
        <button type="button" className="link figure" aria-keyshortcuts="p" onClick={() => setOpen(true)}>
          {words.findings}: {body.total}
        </button>
      )}
      {open && (
        <Modal title={words.findings} onClose={() => setOpen(false)}>
          <FindingPages />
        </Modal>
      )}
    </>
  );
}
