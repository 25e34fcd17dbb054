import { useElementSize } from '@mantine/hooks'
import { type KeyboardEvent, useMemo } from 'react'
import classes from './graph.module.css'
import { type Graph, layOut } from './graph-layout.ts'

export const TYPES: Record<string, { label: string; color: string }> = {
  person: { label: '人', color: 'indigo' },
  thing: { label: '物', color: 'teal' },
  place: { label: '地点', color: 'orange' },
  concept: { label: '概念', color: 'grape' },
  event: { label: '事件', color: 'red' },
}

export function GraphDrawing({
  graph,
  chosen,
  onChoose,
}: {
  graph: Graph
  chosen: string | undefined
  onChoose(id: string): void
}) {
  const { ref: frame, width } = useElementSize()
  const { nodes, edges, height } = useMemo(
    () => layOut(width > 0 ? graph : { ...graph, nodes: [] }, width),
    [graph, width],
  )
  const choosable = (id: string) => ({
    role: 'button',
    tabIndex: 0,
    'aria-pressed': id === chosen,
    onClick: () => onChoose(id),
    onKeyDown: (event: KeyboardEvent) => event.key === 'Enter' && onChoose(id),
  })

  return (
    <div ref={frame}>
      <svg className={classes.drawing} width="100%" height={height}>
        <title>知识图谱</title>
        <marker
          id="arrow"
          viewBox="0 0 8 8"
          refX="20"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0 8 4 0 8z" />
        </marker>
        {edges.map(({ id, type, label, path, spot, source, target }) => (
          <g key={id} className={classes.edge} {...choosable(id)}>
            <title>{`${source.name} ${type} ${target.name}`}</title>
            <path d={path} markerEnd="url(#arrow)" />
            {spot && (
              <text x={spot.x} y={spot.y + 4}>
                {label}
              </text>
            )}
          </g>
        ))}
        {nodes.map(({ id, name, label, type = '', x, y }) => (
          <g key={id} className={classes.node} transform={`translate(${x} ${y})`} {...choosable(id)}>
            <title>{name}</title>
            <circle r={11} fill={`var(--mantine-color-${TYPES[type]?.color ?? 'gray'}-5)`} />
            <text y={27}>{label}</text>
          </g>
        ))}
      </svg>
    </div>
  )
}
