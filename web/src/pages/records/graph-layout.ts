import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force'
import type { Output } from '../../api/client.ts'

export type Graph = Output<'GET /graph'>

interface Point {
  x: number
  y: number
}

interface Box extends Point {
  halfWidth: number
  halfHeight: number
}

/** In pixels. A character is at most as wide as its font is high. */
const [NODE_FONT, EDGE_FONT] = [13, 11]
const [NARROWEST_CELL, WIDEST_CELL] = [92, 190]
const ARCH = 44
const EDGE_CHARS = 6
const SETTLING_TICKS = 120
const UNTANGLING_ROUNDS = 6

const short = (text: string, most: number) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join('')}…` : text

/** Gives each entity a cell of its own within `width`, so that no names overlap and none lies off to the side. */
export function layOut(graph: Graph, width: number) {
  const nodes = graph.nodes.map((node) => ({ ...node, x: Number.NaN, y: Number.NaN }))
  const byId = new Map(nodes.map((node) => [node.id, node]))
  const links = graph.edges.flatMap((edge) => {
    const [source, target] = [byId.get(edge.from), byId.get(edge.to)]
    return source && target ? { ...edge, source, target } : []
  })
  forceSimulation(nodes)
    .force('links', forceLink(links))
    .force('apart', forceManyBody())
    .force('x', forceX())
    .force('y', forceY())
    .stop()
    .tick(SETTLING_TICKS)

  // Every other row is shifted by half a cell, so that fewer lines run through an entity.
  const columns = Math.max(
    1,
    Math.min(Math.floor(width / NARROWEST_CELL - 0.5), Math.ceil(Math.sqrt(nodes.length * 1.6))),
  )
  const rows = Math.ceil(nodes.length / columns)
  const cell = { width: Math.min(width / (columns + 0.5), WIDEST_CELL), height: rows > 5 ? 76 : 110 }
  const left = (width - cell.width * (columns + 0.5)) / 2
  const topDown = nodes.toSorted((a, b) => a.y - b.y)
  for (let row = 0; row < rows; row++) {
    for (const [column, node] of topDown
      .splice(0, columns)
      .sort((a, b) => a.x - b.x)
      .entries()) {
      node.x = left + (column + (row % 2 ? 1 : 0.5)) * cell.width
      node.y = (row + 0.45) * cell.height
    }
  }
  untangle(nodes, links)

  const named = nodes.map((node) => ({ ...node, label: short(node.name, Math.floor((cell.width - 6) / NODE_FONT)) }))
  const taken = named.flatMap(({ x, y, label }): Box[] => [
    { x, y, halfWidth: 12, halfHeight: 12 },
    { x, y: y + 23, halfWidth: (label.length * NODE_FONT) / 2, halfHeight: 10 },
  ])
  const edges = links.map((link) => {
    const label = short(link.type, EDGE_CHARS)
    const { source, target } = link
    // A line along a row arches over the entities between its ends.
    const lift = source.y === target.y && Math.abs(source.x - target.x) > 1.5 * cell.width ? ARCH : 0
    const path = `M${source.x} ${source.y}Q${(source.x + target.x) / 2} ${(source.y + target.y) / 2 - lift} ${target.x} ${target.y}`
    const spots = [0.5, 0.62, 0.38, 0.74].map((share) => ({
      x: source.x + (target.x - source.x) * share,
      y: source.y + (target.y - source.y) * share - 2 * share * (1 - share) * lift,
      halfWidth: (label.length * EDGE_FONT) / 2,
      halfHeight: 9,
    }))
    const spot = spots.find((each) => !taken.some((box) => overlap(box, each)))
    if (spot) taken.push(spot)
    return { ...link, label, path, spot }
  })
  return { nodes: named, edges, height: rows * cell.height }
}

const overlap = (a: Box, b: Box) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight

/** Swaps two entities wherever that shortens their lines. */
function untangle(nodes: Point[], links: { source: Point; target: Point }[]): void {
  const linksOf = new Map(
    nodes.map((node) => [node, links.filter(({ source, target }) => source === node || target === node)]),
  )
  const stretch = (node: Point) =>
    (linksOf.get(node) ?? []).reduce(
      (sum, { source, target }) => sum + (source.x - target.x) ** 2 + (source.y - target.y) ** 2,
      0,
    )
  const swap = (a: Point, b: Point) => {
    ;[a.x, a.y, b.x, b.y] = [b.x, b.y, a.x, a.y]
  }
  for (let round = 0; round < UNTANGLING_ROUNDS; round++) {
    for (const [index, a] of nodes.entries()) {
      for (const b of nodes.slice(index + 1)) {
        const before = stretch(a) + stretch(b)
        swap(a, b)
        if (stretch(a) + stretch(b) >= before) swap(a, b)
      }
    }
  }
}
