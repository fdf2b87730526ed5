import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readInfoPlus } from '../../pipelines/infoplus/messages.ts';
import { describeSamples, sample } from '../samples.ts';
import { engineWith, inAnyOrder, outline } from './messages.ts';

const read = (name) => readFileSync(sample('infoplus', name), 'utf8');
const all = () =>
  readdirSync(sample('infoplus'), { recursive: true })
    .filter((name) => name.endsWith('.xml'))
    .sort()
    .map(read);

const TRAINS = {
  '2013-11-07/4197': { departs: '00:38', units: ['? SGMW 3 NWL-SDM'] },
  '2013-11-09/11752': {
    platform: '11a',
    units: ['? ICM 3 UT-GD 1', '? ICM 3 UT-GD 2'],
    happened: ['UT dep 15:15:36'],
  },
  '2013-11-10/1929': {
    stations: 'GVC GV DT RTD DDR BD TB EHV',
    units: ['? VIRM 4 GVC-EHV'],
    cancelled: ['TB'],
    happened: expect.arrayContaining(['DT dep 07:35:42', 'BD dep 08:22:08']),
  },
  '2013-11-10/5721': { departs: '06:05', late: [], happened: ['ASDZ dep 06:06:17'] },
  '2018-09-04/1153': { departs: '12:23', cancelled: ['GV'] },
  '2018-09-04/20209': { departs: '08:32', platform: '4b', happened: [] },
  '2018-09-04/2459': { platform: undefined, units: ['8651 VIRM 6 SHL-LEDN'] },
  '2018-09-04/28318': { happened: ['UTM dep 11:56:00'] },
  '2018-09-04/3926': { units: ['8734 VIRM 6 ASS-HN 1', '9555 VIRM 4 ASS-HN 2'], late: ['ASS dep 07:58:00'] },
  '2018-09-04/5046': { platform: '9', units: ['2957 SGMM 3 RTD-SDM 1', '2134 SGMM 2 RTD-SDM 2'] },
  '2018-09-04/547': { units: ['7515 DDZ 4 RTA-GD 1', '7608 DDZ 6 RTA-GD 2'], happened: ['RTA dep 11:14:03'] },
  '2018-09-04/7433': {
    units: ['2938 SGMM 3 VNDW-VNDC 1', '2987 SGMM 3 VNDW-VNDC 2'],
    late: ['VNDW dep 08:56:35'],
  },
  '2019-02-22/2986': {
    departs: '21:31',
    units: ['9547 VIRM 4 MT-EKZ'],
    late: expect.arrayContaining(['HT arr 22:54:02', 'EKZ arr 00:57:29']),
  },
  '2019-02-23/32218': {
    stations: 'VL BR VRY VLB BMR CK MMLH NMH NM',
    units: ['? GTW 2/8 VL-NM'],
    late: expect.arrayContaining(['VL dep 06:02:14']),
  },
  '2019-02-24/3322': { departs: '07:22', platform: '5a', units: ['2317 SNG 3 LEDN-HNK'], cancelled: ['HN'] },
  '2019-04-06/7387': { departs: '21:44', units: ['2982 SGMM 3 UTVR-BNK'] },
  '2022-07-16/1887': { departs: '21:03', units: ['4208 ICM 4 GVC-LEDN 1'] },
  '2022-07-16/32278': {
    units: ['? GTW-D-ARR 2/6 VL-BR 1', '? GTW-D-ARR 2/8 VL-BR 2'],
    late: ['VL dep 20:00:25'],
  },
  '2024-12-19/32437': { platform: '4b', units: ['? FLIRT ARL 2/6 MT-MTR 1'], late: ['MT dep 10:55:09'] },
  '2025-12-21/6789': { units: ['2628 SLT 6 UTLN-HTN 1'], late: ['UTLN dep 23:10:23'] },
  '2025-12-25/2992': { stations: 'MT STD RM WT EHV', departs: '22:59', units: ['? VIRM 4 MT-EHV 1'] },
};

describeSamples('published InfoPlus messages', () => {
  test('all 64 give the same trains in any order, and no conflict', () => {
    expect(all()).toHaveLength(64);
    const engine = inAnyOrder(all());
    const keys = [...engine.railway.facts.trips.keys()].sort();
    expect(keys).toEqual(Object.keys(TRAINS));
    for (const key of keys)
      expect(outline(engine, key), key).toMatchObject({ cancelled: [], ...TRAINS[key] });
    expect(engine.report().conflicts).toEqual([]);
  }, 60_000);

  test('each alone applies, raises no conflict, and says what it leaves unknown', () => {
    for (const message of all()) {
      const { conflicts, input, unchecked } = engineWith([message]).report();
      expect({ conflicts, input }).toEqual({ conflicts: [], input: { applied: 1, rejected: 0, waiting: 0 } });
      const inPart = unchecked.every(({ reason }) => reason.includes('not the whole journey'));
      expect(inPart).toBe(!message.includes('ReisInformatieProductRitInfo'));
    }
  }, 60_000);

  test.each([
    ['gotrain/arrival.xml', '1731', 'UT', 56, { platform: '12' }],
    ['gotrain/arrival_cancelled.xml', '6555', 'HTN', 618, { cancelled: true }],
    ['gotrain/arrival_delay.xml', '2046', 'GVC', 399, { planned: '2018-09-04T13:22:00.000Z' }],
    ['gotrain/arrival_modification-cause.xml', '9223', 'ASD', 1402, { planned: '2018-09-04T09:37:00.000Z' }],
    ['gotrain/arrival_multiple-platforms.xml', '2479', 'SHL', 25, { platform: undefined }],
    ['gotrain/arrival_train-name.xml', '28322', 'UT', 0, { planned: '2018-09-04T13:15:00.000Z' }],
    ['model-java/test-das-message.xml', '2889', 'GD', 64, { platform: '3' }],
    ['dvs-2013/edgecases/negatief.xml', '4197', 'NWL', -90, { platform: '2' }],
  ])('%s is %s at %s, %i s late', (name, trip, station, delay, rest) => {
    const [event] = readInfoPlus(read(name));
    const moment = event.calls[0].arrival ?? event.calls[0].departure;
    expect(event).toMatchObject({ trip, calls: [{ station }] });
    expect(moment).toMatchObject(rest);
    expect(Date.parse(moment.expected) - Date.parse(moment.planned)).toBe(delay * 1000);
  });
});
