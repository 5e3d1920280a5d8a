// Dates as people write them, and as they are stored: 2024-03-05, 2024-03 or 2024, which sort as text.
import { range } from "./collections.js";
import { foldName } from "./names.js";
import { narrowed } from "./text.js";

/** Of a date such as 03/05/2024. */
export type DateOrder = "day first" | "month first";

const MONTH_LANGUAGES = ["en", "en-GB", "de", "fr", "es", "it", "pt", "nl"];
const TIME = /(T|,? +(at )?)\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(Z|[A-Z]{3,4})? ?([+-]\d\d:?(\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.年](\d\d?)(?:[-/.月](\d\d?))?)?[年月日]?$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/;
const WITH_MONTH_NAME =
  /^(?:\p{L}+\.?, )?(?:(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:of |de )?)?(\p{L}+)\.?[ -](?:(\d\d?)(?:st|nd|rd|th)?,? )?(?:de )?(\d{4})$/iu;
/** A spreadsheet's count of days, which it shows where a cell has lost its format. These are from 1954 to 2064. */
const SERIAL_DAY = /^[2-5]\d{4}(\.\d+)?$/;
const MAX_DATE_LENGTH = 80;

let months: Map<string, number> | undefined;

function monthNamed(name: string): number | undefined {
  months ??= new Map(
    MONTH_LANGUAGES.flatMap((language) =>
      (["long", "short"] as const).flatMap((month) => {
        const names = new Intl.DateTimeFormat(language, { month, timeZone: "UTC" });
        return range(12).map(
          (index) => [foldName(names.format(Date.UTC(2000, index)).replace(".", "")), index + 1] as const,
        );
      }),
    ),
  );
  return months.get(foldName(name));
}

/** Undefined for a day that the calendar lacks. */
function stored(year: string, ...rest: (string | number | undefined)[]): string | undefined {
  const date = [year, ...rest.flatMap((part) => part?.toString().padStart(2, "0") ?? [])].join("-");
  return (new Date(date).toJSON() as string | null)?.startsWith(date) ? date : undefined;
}

/** A time of day is left out. Undefined for text that is no date, or that is two unless `order` is given. */
export function readDate(given: string, order?: DateOrder): string | undefined {
  if (given.length > MAX_DATE_LENGTH) return undefined;
  const text = narrowed(given).trim().replace(TIME, "");
  if (SERIAL_DAY.test(text)) return new Date(Date.UTC(1899, 11, 30 + parseInt(text))).toJSON().slice(0, 10);
  const yearFirst = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (yearFirst) return stored(yearFirst[1], yearFirst[2], yearFirst[3]);
  const named = WITH_MONTH_NAME.exec(text);
  if (named) return stored(named[4], monthNamed(named[2]) ?? 0, named[1] || named[3]);
  const yearLast = YEAR_LAST.exec(text);
  if (!yearLast) return undefined;
  const [, first, sign, second, year] = yearLast;
  const [dayFirst, monthFirst] = [stored(year, second, first), stored(year, first, second)];
  // Nobody who writes dots puts the month first.
  if (sign === "." || order === "day first") return dayFirst;
  if (order === "month first") return monthFirst;
  return dayFirst && monthFirst && dayFirst !== monthFirst ? undefined : (dayFirst ?? monthFirst);
}

/** The order that some dates show, and that none of them contradicts. */
export function dateOrderOf(texts: readonly string[]): DateOrder | undefined {
  const isShown = (order: DateOrder, other: DateOrder): boolean =>
    texts.some((text) => readDate(text, order) && !readDate(text, other));
  const isDayFirst = isShown("day first", "month first");
  if (isDayFirst === isShown("month first", "day first")) return undefined;
  return isDayFirst ? "day first" : "month first";
}
