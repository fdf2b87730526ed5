import { type ReactNode, useState } from 'react';
import { useWords } from '../language.ts';
import { Boundary } from '../shell/boundary.tsx';
import { useLive } from '../state/live.ts';
import { useView } from '../state/view.ts';
import { ReportList, useReports } from './causes.tsx';
import { StationDetail } from './station.tsx';
import { TripDetail } from './trip.tsx';
import { ConflictDetail, IncidentDetail } from './trouble.tsx';
import { UnitDetail } from './unit.tsx';
import { WORDS } from './words.ts';
import './detail.css';

const PAGE = 30;
const DETAILS = {
  incident: IncidentDetail,
  conflict: ConflictDetail,
  trip: TripDetail,
  unit: UnitDetail,
  station: StationDetail,
};

/** A blockage or defect that gives no conflict has no row in the list, and can be ended here. */
function Overview(): ReactNode {
  const words = useWords(WORDS);
  const reports = useReports();
  const connection = useLive((live) => live.connection);
  const isKnown = connection === 'live' || connection === 'past';
  const [limit, setLimit] = useState(PAGE);
  return (
    <>
      <header>
        <h2>{connection === 'past' ? words.overviewThen : words.overview}</h2>
        <p className="quiet">{words.hint}</p>
      </header>
      <section>
        {isKnown && reports.length === 0 && <p className="quiet">{words.nothingInForce}</p>}
        <ReportList reports={reports.slice(0, limit)} />
        {reports.length > limit && (
          <button type="button" className="link" onClick={() => setLimit(limit + PAGE)}>
            {words.more(reports.length - limit)}
          </button>
        )}
      </section>
    </>
  );
}

export function Detail(): ReactNode {
  const selection = useView((view) => view.selection);
  const Shown = selection ? DETAILS[selection.kind] : Overview;
  return (
    <div key={`${selection?.kind}/${selection?.id}`} className="detail">
      <Boundary>
        <Shown id={selection?.id ?? ''} />
      </Boundary>
    </div>
  );
}
