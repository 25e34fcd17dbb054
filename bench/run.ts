import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'

// npm run bench -- [suite...] [--peer "command"] [--embeddings URL] [--embedding-model NAME]
//   [--astrbot PROGRAM] [--headline]
// A suite's default export resolves to figures: { name, value, unit, baseline?, atMost?, atLeast? }.

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peer: { type: 'string' },
    embeddings: { type: 'string' },
    'embedding-model': { type: 'string' },
    astrbot: { type: 'string' },
    headline: { type: 'boolean' },
  },
})
const available = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''))
const unknown = positionals.find((name) => !available.includes(name))
if (unknown) throw new Error(`No suite is called ${unknown}. There are: ${available.join(', ')}`)

const number = (value) =>
  value.toLocaleString('en-US', {
    maximumSignificantDigits: value >= 1000 ? 21 : 3,
    maximumFractionDigits: 0,
    roundingPriority: 'morePrecision',
  })

console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}`)
for (const suite of positionals.length > 0 ? positionals : available) {
  const figures = await (await import(`./suites/${suite}.ts`)).default(options)
  console.log(`\n### ${suite}\n\n| Figure | baibao | Baseline | Target |\n|---|---|---|---|`)
  for (const { name, value, unit = '', baseline = '', atMost, atLeast } of figures) {
    const bounds = [atLeast !== undefined && `≥ ${number(atLeast)}`, atMost !== undefined && `≤ ${number(atMost)}`]
    const missed = !(value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity))
    const shown = number(value >= 1000 ? Math.round(value) : value)
    console.log(
      `| ${name} | ${shown} ${unit} | ${baseline} | ${bounds.filter(Boolean).join(', ')}${missed ? ' **missed**' : ''} |`,
    )
  }
}
process.exit()
