// Lay a graph out: links pull their ends together, and all nodes push each other away.

const ROUNDS = 200;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A place for each node of these radii, within a box. The same graph always gets the same places. */
export function arranged(radii, links, width, height) {
  const nodes = radii.map((radius, number) => {
    const [distance, angle] = [30 * Math.sqrt(number + 0.5), number * GOLDEN_ANGLE];
    return {
      radius,
      x: distance * Math.cos(angle),
      y: distance * Math.sin(angle),
      dx: 0,
      dy: 0,
      degree: 0,
    };
  });
  for (const end of links.flat()) nodes[end].degree++;
  for (let round = 0; round < ROUNDS; round++) {
    const heat = (1 - round / ROUNDS) ** 2;
    eachPair(nodes, (a, b, distance) =>
      push(a, b, (heat * 300) / Math.max(distance, 10) / distance),
    );
    for (const [source, target] of links) {
      const [a, b] = [nodes[source], nodes[target]];
      // A page that the whole site links to must not crush the site into a ball.
      push(a, b, (-heat * 0.2) / Math.sqrt(a.degree * b.degree));
    }
    for (const node of nodes) {
      node.x += node.dx = 0.6 * node.dx - heat * 0.02 * node.x;
      node.y += node.dy = 0.6 * node.dy - heat * 0.02 * node.y * (width / height);
    }
  }
  stretch(nodes, "x", width);
  stretch(nodes, "y", height);
  separate(nodes, width, height);
  return nodes;
}

function eachPair(nodes, visit) {
  for (const [number, a] of nodes.entries()) {
    for (let other = 0; other < number; other++) {
      visit(a, nodes[other], Math.hypot(a.x - nodes[other].x, a.y - nodes[other].y) || 1);
    }
  }
}

/** Apart, by a share of the way between them. */
function push(a, b, share, [alongX, alongY] = ["dx", "dy"]) {
  const [dx, dy] = [(a.x - b.x) * share, (a.y - b.y) * share];
  a[alongX] += dx;
  a[alongY] += dy;
  b[alongX] -= dx;
  b[alongY] -= dy;
}

function stretch(nodes, axis, length) {
  const places = nodes.map((node) => node[axis]);
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const margin = length * (nodes.length < 8 ? 0.25 : 0.08);
  for (const node of nodes) {
    const share = most > least ? (node[axis] - least) / (most - least) : 0.5;
    node[axis] = margin + share * (length - 2 * margin);
  }
}

function separate(nodes, width, height) {
  const within = (value, radius, length) =>
    Math.min(Math.max(value, radius + 2), length - radius - 2);
  for (let round = 0; round < 30; round++) {
    eachPair(nodes, (a, b, distance) => {
      // Large nodes keep further apart, to leave room for their names.
      const overlap = a.radius + b.radius + 6 + 1.6 * Math.min(a.radius, b.radius) - distance;
      if (overlap > 0) push(a, b, overlap / distance / 2, ["x", "y"]);
    });
    for (const node of nodes) {
      node.x = within(node.x, node.radius, width);
      node.y = within(node.y, node.radius, height);
    }
  }
}
