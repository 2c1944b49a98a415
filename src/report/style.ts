export type Paint = (text: string) => string;

export interface Style {
  bold: Paint;
  dim: Paint;
  red: Paint;
  yellow: Paint;
  green: Paint;
  blue: Paint;
}

export function createStyle(colour: boolean): Style {
  const paint =
    (code: string): Paint =>
    (text) =>
      colour && text ? `\u001b[${code}m${text}\u001b[0m` : text;
  return {
    bold: paint('1'),
    dim: paint('2'),
    red: paint('1;31'),
    yellow: paint('1;33'),
    green: paint('32'),
    blue: paint('34'),
  };
}

export const PLAIN: Style = createStyle(false);
