// What a finished task says.

import { h } from "../../../dom.js";
import { counted, moment, say, whole } from "../../language.js";
import { card, faint, figures, notes, table } from "../../parts/layout.js";

const SHOWN = 100;

export function reportOf({ kind, result, finished_at }) {
  const reports = {
    crawl: [say("Crawl report", "수집 보고서"), crawlReport],
    load: [say("File report", "파일 보고서"), loadReport],
  };
  const [title, draw] = reports[kind] ?? [say("Report", "보고서"), asJson];
  return result && card(title, draw(result), { note: moment(finished_at) });
}

const asJson = (result) => h("pre", { tabindex: 0 }, JSON.stringify(result, null, 2));

const countsOf = ({ added, changed, unchanged, removed }) => [
  [say("Added", "추가"), whole(added)],
  [say("Changed", "변경"), whole(changed)],
  [say("Unchanged", "그대로"), whole(unchanged)],
  [say("Removed", "삭제"), whole(removed)],
];

function crawlReport({ skipped, broken, warnings, ...counts }) {
  const [page, brokenLinks] = [say("Address", "주소"), say("Broken links", "깨진 링크")];
  const reasons = Map.groupBy(skipped, ({ reason }) => reason);
  return [
    figures([
      ...countsOf(counts),
      [say("Skipped", "건너뜀"), whole(skipped.length)],
      [brokenLinks, whole(broken.length)],
    ]),
    notes(warnings),
    folded(brokenLinks, broken, [
      [page, ({ url }) => url],
      [say("Reason", "이유"), ({ reason }) => reason],
      [say("Linked from", "링크한 페이지"), ({ source }) => source],
    ]),
    [...reasons].map(([reason, pages]) =>
      folded(`${say("Skipped", "건너뜀")}: ${reason}`, pages, [
        [page, ({ url }) => url],
        [say("Detail", "상세"), ({ detail }) => detail],
      ]),
    ),
  ];
}

const loadReport = ({ problems, sources, ...counts }) => [
  figures([...countsOf(counts), [say("Left out", "제외"), whole(problems.length)]]),
  notes(sources.flatMap((source) => source.notes)),
  folded(say("Left out", "제외"), problems, [
    [say("Where", "위치"), ({ place }) => place],
    [say("Reason", "이유"), ({ reason }) => reason],
  ]),
];

const folded = (title, rows, columns) =>
  rows.length > 0 &&
  h(
    "details",
    {},
    h("summary", {}, title, " ", faint(whole(rows.length))),
    table(columns, rows.slice(0, SHOWN)),
    rows.length > SHOWN && faint(counted(rows.length - SHOWN, ["more", "more"], "외 #개")),
  );
