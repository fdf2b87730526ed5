import { expect, test } from 'vitest';
import { explain } from '../../domain/explanations/explain.ts';
import { RULES } from '../../domain/rules/index.ts';
import { outAndBack, railway, seconds, time } from './railway.ts';

const working = (day, kind, language = 'en') =>
  explain(day.engine, day.conflicts().findLast((conflict) => conflict.kind === kind).id, language);
const texts = (steps) => steps.map(({ text }) => text);
const leadUp = (day, kind, language = 'en') => texts(working(day, kind, language).chain).slice(0, -1);

/** 9547 comes in on 3020 and takes 3023 back with 4011, which then runs 3024. */
const acrossACoupling = () =>
  outAndBack()
    .trip('3024', 'UT 09:11, ASD 09:40')
    .duty('A2', ['3023', '3024'], { unit: '4011' })
    .at('07:58')
    .delay('3020', '10 min', { source: 'traffic' });

test('a delay is followed from its report, across a coupling, to the conflict', () => {
  const { message, arithmetic, chain, reports } = working(acrossACoupling(), 'late-turnaround');

  expect(chain).toEqual([
    { trip: '2027-01-04/3020', text: '3020 is reported 10 min late at UT.' },
    {
      trip: '2027-01-04/3023',
      text: 'Unit 9547 reaches ASD on 3020 at 08:37 (+10 min) and needs 6 min to turn, which holds 3023 up by 6 min.',
    },
    { trip: '2027-01-04/3023', text: 'Unit 4011 also runs in 3023, and so reaches UT at 09:10 (+6 min).' },
    { trip: '2027-01-04/3024', text: message },
  ]);
  expect(arithmetic.map(({ label, value }) => `${label}: ${value}`)).toEqual([
    'Planned arrival of 3023 at UT: 09:04',
    'Delay: + 6 min',
    'Turn time: + 6 min',
    'Planned departure of 3024 from UT: − 09:11',
    'Short by: 5 min',
  ]);
  expect(reports).toEqual([{ text: chain[0].text, at: seconds('07:58'), source: 'traffic' }]);
});

test('the same is said in Dutch, and the published message stays English', () => {
  const day = acrossACoupling();

  expect(texts(working(day, 'late-turnaround', 'nl').chain)).toEqual([
    'Trein 3020 is in UT met 10 min vertraging gemeld.',
    'Treinstel 9547 komt met trein 3020 om 08:37 (+10 min) aan in ASD en heeft 6 min keertijd nodig, waardoor trein 3023 6 min vertraging oploopt.',
    'Treinstel 4011 rijdt ook in trein 3023, en komt daardoor om 09:10 (+6 min) aan in UT.',
    'Treinstel 4011 komt met trein 3023 om 09:10 (+6 min) aan in UT, heeft 6 min keertijd nodig, en trein 3024 vertrekt om 09:11: 5 min te kort.',
  ]);
  expect(day.conflicts().at(-1).message).toMatch(/^Unit 4011 reaches/);
});

test('actuals replace reports, and the chain keeps its first late trip', () => {
  const day = acrossACoupling().arrive('3020', 'ASD', '08:37').depart('3023', 'ASD', '08:45');

  expect(leadUp(day, 'late-turnaround')[0]).toBe('3020 reached ASD at 08:37 (+10 min).');
  expect(texts(working(day, 'late-turnaround').reports)).toEqual([
    '3023 left ASD at 08:45 (+8 min).',
    '3020 reached ASD at 08:37 (+10 min).',
  ]);
});

test.each([
  {
    kind: 'location-break',
    day: () => outAndBack().block('BKL-ASD', { end: '08:30', text: 'tree' }).cancel('3020', { from: 'BKL' }),
    steps: [
      'Blockage: the line from BKL to ASD is closed from 05:00 until 08:30 (tree).',
      '3020 is cancelled from BKL to ASD.',
    ],
  },
  {
    kind: 'unfit-unit',
    day: () => outAndBack().defect('9547', 'immobile'),
    steps: ['Unit 9547 is immobile (defect brakes).'],
  },
  {
    kind: 'double-booking',
    day: () => outAndBack().retime('3020', 'UT', '08:15', { by: 'desk 2' }),
    steps: ['3020 is retimed to leave UT at 08:15, by desk 2.'],
  },
  {
    kind: 'location-break',
    day: () =>
      outAndBack()
        .send('unit.set', { unit: '4011', station: 'UT' })
        .send('duty.assigned', { duty: 'A1', unit: '4011', after: time('08:30'), by: 'desk 2' }),
    steps: ['Unit changed on duty A1 from 08:37 (9547 and 4011), by desk 2.'],
  },
  {
    kind: 'late-turnaround',
    day: () => outAndBack().delay('3020', '10 min', { cause: { kind: 'strike', id: 'north' } }),
    steps: ['Cause: strike north.', '3020 is reported 10 min late at UT.'],
  },
  {
    kind: 'crew-missing',
    day: () => outAndBack().send('crew.unavailable', { crewDuty: 'D7', legs: [{ trip: '3023' }] }),
    steps: ['The driver of crew duty D7 is unavailable from 05:00 until further notice.'],
  },
  {
    kind: 'platform-clash',
    day: () => railway().train('3020', 'UT 08:00 p5, ASD 08:27').block('UT', { platform: '5', end: '09:00' }),
    steps: ['Blockage: platform 5 at UT is closed from 05:00 until 09:00.'],
  },
  {
    kind: 'crew-connection',
    day: () =>
      railway()
        .trip('3020', 'UT 08:00, BKL 08:11, ASD 08:27')
        .train('820', 'ASD 08:33, ALM 08:55')
        .trip('7300', 'AMF 07:00, UT 07:20')
        .crew('M1', ['7300', '3020', '820'])
        .cancel('3020'),
    steps: ['3020 is cancelled from UT to ASD.'],
  },
  {
    kind: 'stabling-full',
    day: () =>
      outAndBack()
        .send('unit-type.set', { unitType: 'ICM', length: 100 })
        .send('unit.set', { unit: '9547', unitType: 'ICM' })
        .station('ASD', { stablingLength: 50 })
        .cancel('3023'),
    steps: ['3023 is cancelled from ASD to UT.'],
  },
  {
    kind: 'position-mismatch',
    day: () =>
      outAndBack()
        .at('08:35')
        .send('unit.located', { unit: '9547', station: 'HLM' })
        .train('2120', 'HLM 08:00, LEDN 08:20'),
    steps: ['Unit 9547 was last located at HLM, at 08:35.'],
  },
  {
    kind: 'uncovered-leg',
    day: () => railway().trip('3020', 'UT 08:00, ASD 08:27'),
    steps: ['It follows from the plan.'],
  },
])('a $kind starts with $steps.0', ({ kind, day, steps }) => {
  expect(leadUp(day(), kind)).toEqual(steps);
});

test("a clash follows a driver's knock-on, and rests on the delays of both trains", () => {
  const day = railway()
    .section('ASD-ALM', { singleTrack: true })
    .train('3020', 'UT 08:00, ASD 08:27')
    .train('820', 'ASD 08:33, ALM 08:55')
    .train('823', 'ALM 08:57, ASD 09:20')
    .crew('M1', ['3020', '820'])
    .delay('823', '1 min')
    .at('05:10')
    .delay('3020', '8 min');

  expect(leadUp(day, 'single-track-clash')).toEqual([
    '3020 is reported 8 min late at UT.',
    'The driver of crew duty M1 reaches ASD on 3020 at 08:35 (+8 min) and needs 5 min to change, which holds 820 up by 7 min.',
  ]);
  expect(texts(working(day, 'single-track-clash').reports)).toEqual([
    '3020 is reported 8 min late at UT.',
    '823 is reported 1 min late at ALM.',
  ]);
});

test('a trip that lost its duty rests on the decision that took it away', () => {
  const day = outAndBack().send('duty.cut', { duty: 'A1', after: time('08:30'), by: 'desk 2' });

  expect(working(day, 'uncovered-leg').reports).toEqual([
    {
      text: 'Work given up on duty A1 from 08:37 (9547), by desk 2.',
      at: seconds('05:00'),
      source: 'desk 2',
    },
  ]);
});

test('a blocked route is explained by the hop that is still ahead', () => {
  const day = railway().train('3020', 'UT 08:00, BKL 08:11, ASD 08:27').block('BKL').tick('08:15');

  expect(working(day, 'blocked-route', 'nl').message).toBe(
    'Trein 3020 rijdt van BKL (08:11) naar ASD (08:27), maar BKL is versperd van 05:00 tot nader order.',
  );
});

test('a rule that speaks only English does so throughout', () => {
  const [rule] = RULES.filter(({ kind }) => kind === 'unfit-unit');
  const own = {
    kind: 'own',
    lacks: () => 'no livery',
    check: (...given: Parameters<typeof rule.check>) =>
      rule.check(...given).map((finding) => ({ ...finding, explain: { en: finding.explain.en } })),
  };
  const day = outAndBack({}, [own]).defect('9547', 'immobile');

  expect(working(day, 'own', 'nl').message).toBe(day.conflicts().at(-1).message);
  expect(day.engine.unchecked()).toEqual([
    { kind: 'own', reason: { en: '2 of 2 trips have no livery.', nl: '2 of 2 trips have no livery.' } },
  ]);
});

test('what is unchecked is said in both languages', () => {
  expect(outAndBack().engine.unchecked()).toContainEqual({
    kind: 'cannot-couple',
    reason: {
      en: '2 of 2 trips have a unit of unknown type.',
      nl: '2 van de 2 ritten hebben materieel van onbekend type.',
    },
  });
});
