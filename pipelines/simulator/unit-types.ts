export interface UnitType {
  readonly name: string;
  readonly family: string;
  readonly carriages: number;
  readonly length: number;
  readonly seats: number;
  readonly equipment: string[];
  /** Units are numbered upwards from here. */
  readonly firstNumber: number;
}

function type(
  family: string,
  carriages: number,
  length: number,
  seats: number,
  firstNumber: number,
): UnitType {
  const equipment = ['1500 V', 'ATB', ...(family === 'ICNG' ? ['25 kV', 'ETCS'] : [])];
  return { name: `${family}${carriages}`, family, carriages, length, seats, equipment, firstNumber };
}

export const VIRM4 = type('VIRM', 4, 108.6, 374, 9401);
export const VIRM6 = type('VIRM', 6, 162.1, 545, 8601);
export const ICM3 = type('ICM', 3, 80.6, 198, 4011);
export const ICM4 = type('ICM', 4, 107.1, 267, 4201);
export const DDZ4 = type('DDZ', 4, 101.1, 336, 7501);
export const SLT4 = type('SLT', 4, 69.4, 180, 2401);
export const SLT6 = type('SLT', 6, 100.5, 260, 2601);
export const SNG3 = type('SNG', 3, 59.5, 144, 3001);
export const ICNG5 = type('ICNG', 5, 109.4, 252, 3101);

// The seats of these types are estimates, from the length of each and the seats of its nearest relative.
export const DDZ6 = type('DDZ', 6, 154, 510, 7601);
export const SNG4 = type('SNG', 4, 75.7, 185, 2701);
export const FLIRT3 = type('FLIRT', 3, 63.2, 155, 2201);
export const FLIRT4 = type('FLIRT', 4, 80.7, 200, 2501);
export const ICNG8 = type('ICNG', 8, 164.9, 380, 3201);
