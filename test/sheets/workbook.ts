import { strToU8, zipSync } from 'fflate';

/** A number in a date format, as a workbook keeps dates and times. */
export const serial = (days: number) => ({ xml: ` s="1"><v>${days}</v></c>` });

function cell(value, name: string) {
  if (value === '') return '';
  if (typeof value === 'string') return `<c r="${name}" t="inlineStr"><is><t>${value}</t></is></c>`;
  return `<c r="${name}"${value.xml ?? `><v>${value}</v></c>`}`;
}

/** The bytes of a small xlsx file. `parts` go over its own. */
export function workbook(
  tabs: Record<string, unknown[][]>,
  { date1904 = false, parts = {}, after = '' } = {},
) {
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const kinds = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const relations = (list: string) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${list}</Relationships>`;
  const each = (write) =>
    Object.keys(tabs)
      .map((name, index) => write(name, index + 1))
      .join('');
  const files: Record<string, string> = {
    '[Content_Types].xml': '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    '_rels/.rels': relations(
      `<Relationship Id="w" Type="${kinds}/officeDocument" Target="xl/workbook.xml"/>`,
    ),
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${kinds}"><workbookPr date1904="${Number(date1904)}"/><sheets>${each((name, n) => `<sheet name="${name}" sheetId="${n}" r:id="t${n}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(
      `${each((_, n) => `<Relationship Id="t${n}" Type="${kinds}/worksheet" Target="worksheets/sheet${n}.xml"/>`)}<Relationship Id="s" Type="${kinds}/styles" Target="styles.xml"/>`,
    ),
    'xl/styles.xml': `<styleSheet ${main}><cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>`,
  };
  for (const [index, rows] of Object.values(tabs).entries()) {
    const xml = rows.map(
      (row, at) =>
        `<row r="${at + 1}">${row.map((value, column) => cell(value, String.fromCharCode(65 + column) + (at + 1))).join('')}</row>`,
    );
    files[`xl/worksheets/sheet${index + 1}.xml`] =
      `<worksheet ${main}><sheetData>${xml.join('')}</sheetData>${after}</worksheet>`;
  }
  return zipSync(
    Object.fromEntries(
      Object.entries({ ...files, ...parts }).map(([name, xml]) => [name, strToU8(xml as string)]),
    ),
  );
}
