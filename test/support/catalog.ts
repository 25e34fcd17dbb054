import { scanCatalog } from '../../src/host/catalog/scan.ts'

/** The catalog of the source tree. */
export const catalog = await scanCatalog()
