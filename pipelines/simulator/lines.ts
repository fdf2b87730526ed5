import {
  DDZ4,
  DDZ6,
  FLIRT3,
  FLIRT4,
  ICM3,
  ICM4,
  ICNG5,
  ICNG8,
  SLT4,
  SLT6,
  SNG3,
  SNG4,
  type UnitType,
  VIRM4,
  VIRM6,
} from './unit-types.ts';

interface Features {
  /** Half-hourly from early to late, unless it is only `hourly` or only runs in the `daytime`. */
  readonly service?: 'hourly' | 'daytime';
  /** A second unit, in the peaks. */
  readonly peak?: UnitType;
  /** A second unit by day, from the first station to this one, where it waits for a train back. */
  readonly portion?: readonly [type: UnitType, station: string];
  /** A through train: beyond this station it runs in another series. */
  readonly becomes?: readonly [series: number, station: string];
  /** Units come empty from here to the first station, and go back at night. */
  readonly depot?: string;
}

export interface Line extends Features {
  readonly kind: 'Intercity' | 'Sprinter';
  readonly series: number;
  readonly type: UnitType;
  /** An intercity calls only at these stations. A stopper also calls at all those between them. */
  readonly via: string;
}

function lineOf(
  kind: Line['kind'],
): (series: number, type: UnitType, via: string, features?: Features) => Line {
  return (series, type, via, features) => ({ kind, series, type, via, ...features });
}

const intercity = lineOf('Intercity');
const stopper = lineOf('Sprinter');

/** Modelled on the Dutch network, but not its published timetable. */
export const lines: readonly Line[] = [
  intercity(500, ICM4, 'GVC GD UT AMF ZL ASN GN', { service: 'hourly', portion: [ICM3, 'ZL'] }),
  intercity(600, ICM4, 'RTD RTA GD UT AMF ZL MP SWK HR LW', { service: 'hourly', portion: [ICM3, 'ZL'] }),
  intercity(700, DDZ6, 'GVC LEDN SHL ASDZ ALM LLS ZL ASN GN', { peak: DDZ4, service: 'hourly' }),
  intercity(800, VIRM6, 'AMR CAS ZD ASS ASD ASA UT HT EHV WT RM STD MT', { portion: [VIRM4, 'EHV'] }),
  intercity(900, ICNG8, 'ASD SHL RTD BD', { peak: ICNG5 }),
  intercity(1100, ICNG8, 'GVC GV DT RTD BD TB EHV', { peak: ICNG5 }),
  intercity(1500, ICM4, 'ASD HVS AMF APD DV', { peak: ICM3 }),
  intercity(1700, ICM4, 'GVC GD UT AMF APD DV AML HGL ES', { portion: [ICM3, 'DV'] }),
  intercity(1800, DDZ6, 'GVC LEDN SHL ASDZ ALM LLS ZL MP SWK HR LW', { peak: DDZ4, service: 'hourly' }),
  intercity(2000, ICM4, 'GVC GD UT', { peak: ICM4, service: 'daytime' }),
  intercity(2100, VIRM6, 'ASD ASS HLM HAD LEDN GVC', { peak: VIRM4 }),
  intercity(
    2200,
    VIRM4,
    'ASD ASS HLM HAD LEDN LAA GV DT SDM RTD RTB DDR RSD BGN RB KBD KRG BZL GS ARN MDB VSS VS',
    { portion: [VIRM4, 'RSD'] },
  ),
  intercity(2400, VIRM4, 'LLS ALMB ALM DVD ASDZ SHL LEDN LAA GV DT SDM RTD RTB DDR', { peak: VIRM4 }),
  intercity(2600, DDZ4, 'ASD ALM', { peak: DDZ4 }),
  intercity(2800, ICM4, 'RTD RTA GD UT', { peak: ICM3, service: 'daytime' }),
  intercity(3000, VIRM6, 'NM AH ED KLP UT ASA ASD ASS ZD CAS HLO AMR AMRN HWD SGN ANA HDRZ HDR', {
    portion: [VIRM4, 'AMR'],
  }),
  intercity(3100, VIRM6, 'NM AH ED DB UT ASB ASDZ SHL', { peak: VIRM4, depot: 'AH' }),
  intercity(3200, VIRM6, 'AH ED KLP UT ASB ASDZ SHL LEDN LAA GV DT SDM RTD', { service: 'daytime' }),
  intercity(3500, VIRM4, 'SHL ASDZ ASB UT HT EHV HM DN HRT BR VL', { peak: VIRM4, depot: 'HFD' }),
  intercity(3600, DDZ4, 'RSD ETN BD TB HT O NM AH DR ZP DV OST WH ZL', { peak: DDZ4 }),
  intercity(3900, VIRM4, 'EKZ BKF BKG HKS HNK HN ASS ASD ASA UT HT EHV WT RM STD HRL', {
    peak: VIRM4,
    service: 'daytime',
  }),
  intercity(8800, ICM3, 'UT WD BDG APN LDL LEDN', { peak: ICM3 }),
  stopper(3300, SNG4, 'HNK ZD ASS SHL LEDN', { peak: SNG3, depot: 'HN' }),
  stopper(4000, SLT6, 'UTG ZD ASD BKL WD GD RTD', { peak: SLT4 }),
  stopper(4300, SLT6, 'HFD ASDZ WP ALMO', { peak: SLT4 }),
  stopper(4400, FLIRT4, 'DN EHV HT O', { peak: FLIRT4, becomes: [4500, 'HT'], depot: 'EHV' }),
  stopper(4600, SNG4, 'ASD WP LLS ZL', { peak: SNG3 }),
  stopper(4800, SNG4, 'ASD HLM UTG AMR HN', { peak: SNG3 }),
  stopper(4900, SLT6, 'UT HVS NDB ALM', { peak: SLT4 }),
  stopper(5000, SLT6, 'GVC GV RTD DDR', { peak: SLT4 }),
  stopper(5400, SNG3, 'ASD HLM ZVT', { peak: SNG3 }),
  stopper(5500, SLT4, 'UT DLD ST BRN'),
  stopper(5600, SNG4, 'UT AMF ZL', { peak: SNG3 }),
  stopper(5700, SLT6, 'UT HVS WP ASDZ HFD', { peak: SLT4, service: 'daytime' }),
  stopper(5800, SNG4, 'AVAT AMF HVS WP ASD', { peak: SNG3, depot: 'AMF' }),
  stopper(5900, SNG3, 'DDR RSD'),
  stopper(6000, SLT6, 'GVC GD UT GDM HT', { becomes: [6900, 'UT'], peak: SLT4 }),
  stopper(6100, SNG3, 'ZL GN', { peak: SNG3 }),
  stopper(6300, SLT4, 'GVC LEDN HLM', { peak: SLT4 }),
  stopper(6400, FLIRT3, 'TBU EHV WT', { becomes: [6500, 'EHV'], depot: 'TB' }),
  stopper(6600, FLIRT4, 'DDR ZLW BD TB HT NM AH', { peak: FLIRT3 }),
  stopper(6700, SLT4, 'UT GDM TL', { peak: SLT4 }),
  stopper(7000, SNG3, 'APD AML ES'),
  stopper(7100, FLIRT3, 'DDR GR GDM'),
  stopper(7300, SLT6, 'BKL UT RHN', { peak: SLT4, depot: 'UT' }),
  stopper(7400, SLT6, 'UTG ZD ASD UT DB', { peak: SLT4, service: 'daytime' }),
  stopper(7500, FLIRT3, 'ED AH', { service: 'hourly' }),
  stopper(7600, FLIRT3, 'WC NM AH ZP', { peak: FLIRT3, depot: 'NM' }),
  stopper(7700, SLT4, 'RTD GDG', { peak: SLT4, service: 'daytime' }),
  stopper(7900, FLIRT4, 'ZL NVD AML ES', { peak: FLIRT3 }),
  stopper(8000, FLIRT4, 'ZL EMN', { peak: FLIRT3 }),
  stopper(8100, SNG4, 'HFD ASS ASD', { peak: SNG3 }),
  stopper(8500, FLIRT3, 'ZL KPN'),
  stopper(8600, FLIRT3, 'GD APN'),
  stopper(9000, SNG3, 'LW MP', { service: 'hourly' }),
  stopper(17800, FLIRT3, 'APD ZP'),
  stopper(20200, FLIRT3, 'ES GBR', { service: 'hourly' }),
  stopper(30800, FLIRT3, 'ZP VD WW'),
  stopper(30900, FLIRT4, 'AH DTC WW', { peak: FLIRT3 }),
  stopper(31000, FLIRT3, 'AML HDB', { service: 'hourly' }),
  stopper(31100, FLIRT3, 'AH TL', { service: 'hourly' }),
  stopper(31200, FLIRT3, 'ZP GO ODZ'),
  stopper(31300, FLIRT3, 'AMF BNC ED'),
  stopper(32000, FLIRT3, 'MTR MT HRL KRD', { depot: 'MT' }),
  stopper(32200, FLIRT4, 'NM VL RM', { peak: FLIRT4 }),
  stopper(32400, FLIRT3, 'RM MT EDN'),
  stopper(32500, FLIRT3, 'STD HRL'),
  stopper(37100, FLIRT3, 'LW STV', { service: 'hourly' }),
  stopper(37200, FLIRT3, 'LW HLGH'),
  stopper(37400, FLIRT4, 'LW GN', { peak: FLIRT3 }),
  stopper(37500, FLIRT3, 'GN NSCH', { service: 'hourly' }),
  stopper(37600, FLIRT3, 'GN EEM'),
  stopper(37700, FLIRT3, 'DZ GN VDM', { becomes: [37800, 'GN'] }),
];

/** An even spread of the lines, and at least one. */
export function shareOfLines(share: number): Line[] {
  return lines.filter((_, index) => Math.ceil((index + 1) * share) > Math.ceil(index * share));
}
