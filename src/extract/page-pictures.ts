import { readFileSync } from 'node:fs'
import { PDFiumLibrary, type PDFiumPage } from '@hyzyla/pdfium'
import { built } from '../core/built.ts'
import type { PagePicture } from './jobs.ts'

const LONG_SIDE = 1600

const pdfium = await PDFiumLibrary.init({ wasmBinary: new Uint8Array(readFileSync(built('pdfium.wasm'))).buffer })

/** These pages as they print. One that is blank, or holds only text, gives nothing. PDF.js cannot draw without a canvas. */
export async function drawPages(bytes: Uint8Array, indexes: number[]): Promise<(PagePicture | undefined)[]> {
  const pdf = await pdfium.loadDocument(bytes)
  try {
    const pictures = []
    for (const index of indexes) pictures.push(await draw(pdf.getPage(index)))
    return pictures
  } finally {
    pdf.destroy()
  }
}

async function draw(page: PDFiumPage): Promise<PagePicture | undefined> {
  if ([...page.objects()].every(({ type }) => type === 'text')) return undefined
  const { originalWidth, originalHeight } = page.getOriginalSize()
  const scale = LONG_SIDE / Math.max(originalWidth, originalHeight)
  const { width, height, data } = await page.render({ scale, colorSpace: 'Gray', render: 'bitmap' })
  return { width, height, data }
}
