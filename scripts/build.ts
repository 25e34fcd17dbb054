import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, rmSync, writeFileSync } from 'node:fs'
import { scanCatalog } from '../src/host/catalog/scan.ts'
import { bundle } from './bundle.ts'
import { licenseNotices } from './licenses.ts'
import { buildPanel } from './panel.ts'

rmSync('dist', { recursive: true, force: true })

const [bundled, catalog, panel] = await Promise.all([bundle(), scanCatalog(), buildPanel()])
chmodSync('dist/baibao.js', 0o755)
// PDF.js reads these as files, when a Chinese PDF names a standard character map.
cpSync('node_modules/pdfjs-dist/cmaps', 'dist/cmaps', { recursive: true })
cpSync('src/host/eval/jobs', 'dist/eval', { recursive: true })
cpSync('node_modules/@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm', 'dist/anydoc.wasm')
cpSync('node_modules/@hyzyla/pdfium/dist/pdfium.wasm', 'dist/pdfium.wasm')
writeFileSync('dist/catalog.json', JSON.stringify(catalog.entries))
writeFileSync('dist/search-index.json', catalog.searchIndex())
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.library.json'], { stdio: 'inherit' })

// unpdf has PDF.js inside it, without its licence.
const notices = licenseNotices([...bundled, ...panel, 'node_modules/pdfjs-dist'])
// Written last: its time is what tells `npm start` that the build is complete and current.
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices)
