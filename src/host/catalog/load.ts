import type { ToolEntry } from '../../runtime/catalog.ts'
import type { ToolDefinition } from '../../runtime/tool.ts'

/** Every export of `features/<feature>/<topic>.tools.ts` is a tool. The bundler gives each such file its own chunk. */
export async function importTools(module: string): Promise<ToolDefinition[]> {
  const [feature, topic] = module.split('/')
  return Object.values(await import(`../../features/${feature}/${topic}.tools.ts`))
}

export async function loadTool({ name, module = '' }: ToolEntry): Promise<ToolDefinition> {
  const tool = (await importTools(module)).find((candidate) => candidate.name === name)
  if (!tool) throw new Error(`${module} no longer defines ${name}; run npm run build`)
  return tool
}
