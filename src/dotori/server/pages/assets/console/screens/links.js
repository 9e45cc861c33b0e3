// The link graph, with each page's area showing its PageRank.

import { h } from "../../dom.js";
import { address, go, route } from "../address.js";
import { network } from "../charts/network.js";
import { counted, say, share, whole } from "../language.js";
import { select } from "../parts/controls.js";
import { card, empty, faint, link, meter, table, toolbar } from "../parts/layout.js";

const LIMITS = [30, 60, 120, 250];

export const links = {
  id: "links",
  title: say("Link graph", "링크 그래프"),
  purpose: say(
    "A page's area shows its PageRank. Choose one to see its neighbours.",
    "원의 넓이가 PageRank입니다. 페이지를 고르면 이웃만 보여 줍니다.",
  ),
  icon: "M5 7a2 2 0 1 0 0-4 2 2 0 0 0 0 4zM15 9a2 2 0 1 0 0-4 2 2 0 0 0 0 4zM9 18a3 3 0 1 0 0-6 3 3 0 0 0 0 6zM7 5.3l6 1.4M5.7 7l2.2 5M13.8 8.6l-3 4",

  async show(workspace, { around, limit = LIMITS[1] }) {
    const graph = await workspace.api.get(
      route`graph?limit=${limit}` + (around ? route`&around=${around}` : ""),
    );
    const all = link(say("← All pages", "← 전체 페이지"), "links", { limit });
    if (!graph.pages.length) {
      const advice = say(
        "A crawl finds them, and any document may list ids in its “links” field.",
        "사이트를 수집하면 자동으로 생기고, 문서의 “links” 필드에 ID를 적어도 됩니다.",
      );
      return card(null, empty(say("There are no links", "링크가 없습니다"), advice, around && all));
    }
    const readings = await workspace.readings(graph.pages.map(({ id }) => id));
    const pages = graph.pages.map((page, place) => ({
      ...page,
      place,
      name: readings.get(page.id)?.name ?? page.title ?? page.id,
      weight: page.pagerank,
      href: address("links", { around: page.id, limit }),
    }));
    const centre = pages.find(({ id }) => id === around);
    const title =
      centre?.name ?? say("The pages with the highest PageRank", "PageRank가 높은 페이지");
    const chart = network({ title, nodes: pages, links: graph.links, centre: centre?.place });
    const sizes = LIMITS.map((count) => [count, say(`Top ${count}`, `상위 ${count}개`)]);
    const totals = [
      counted(graph.total_pages, "linked page", "연결된 페이지 #개"),
      counted(graph.total_links, "link", "링크 #개"),
    ];
    const key = h(
      "ul",
      { class: "legend" },
      h("li", { class: "series-2" }, say("Links in", "들어오는 링크")),
      h("li", { class: "series-1" }, say("Links out", "나가는 링크")),
    );
    return [
      toolbar(
        around && all,
        select(sizes, limit, (limit) => go("links", { around, limit }), {
          "aria-label": say("Pages", "페이지 수"),
        }),
        faint(totals.join(" · ")),
      ),
      card(title, chart, { tools: key }),
      card(null, ranking(pages, chart.highlight)),
    ];
  },
};

function ranking(pages, highlight) {
  const name = ({ name, href, id, place }) => {
    const [show, hide] = [() => highlight(place), () => highlight(null)];
    const link = h(
      "a",
      { href, onfocus: show, onpointerenter: show, onblur: hide, onpointerleave: hide },
      name,
    );
    return [h("p", {}, link), faint(id)];
  };
  const rank = ({ pagerank }) => [meter(pagerank / pages[0].pagerank), share(pagerank)];
  return table(
    [
      ["#", ({ place }) => faint(place + 1)],
      [say("Page", "페이지"), name],
      ["PageRank", rank, "number"],
      [say("Links in", "들어오는 링크"), ({ incoming }) => whole(incoming), "number"],
      [say("Links out", "나가는 링크"), ({ outgoing }) => whole(outgoing), "number"],
    ],
    pages,
  );
}
