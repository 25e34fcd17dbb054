import type { CallToolResult, ContentBlock, Tool } from '@modelcontextprotocol/server'
import type { Failure } from '../../core/failure.ts'
import { isRecord, type JsonSchema } from '../../core/json-schema.ts'
import { maskSecrets } from '../../core/secrets.ts'
import type { Caller } from '../../runtime/caller.ts'
import { hasTrait, schemaFor, type ToolForm } from '../../runtime/catalog.ts'
import type { Pipeline } from '../../runtime/pipeline.ts'
import type { Effect } from '../../runtime/traits.ts'
import type { Attachment } from '../../runtime/values.ts'
import type { ToolSet } from './tool-set.ts'

const HEADER_KEYWORD = 'x-mcp-header'

/** The tools behind one MCP connection, in this process or in the running host. */
export interface ToolService {
  list(): Tool[] | Promise<Tool[]>
  call(name: string, args: unknown, signal: AbortSignal): Promise<CallToolResult>
}

export function pipelineService(pipeline: Pipeline, given: Caller, set: ToolSet): ToolService {
  const caller = set.confine(given, pipeline.registry.catalog)
  return {
    async list() {
      await pipeline.registry.gather((tool) => set.lists(tool) && !pipeline.policy.obstacle(tool, caller))
      const permitted = pipeline.permitted(caller)
      const isReadOnly = permitted.every(({ entry }) => entry.effect === 'read' || hasTrait(entry, 'composes'))
      return permitted.filter(set.lists).map(({ entry, form }) => toMcpTool(form, isReadOnly ? 'read' : entry.effect))
    },
    async call(name, args, signal) {
      const { ok, text, attachments } = await pipeline.call(name, args, caller, { signal })
      const content: ContentBlock[] = [{ type: 'text', text }, ...attachments.map(toContent)]
      return ok ? { content } : { content, isError: true }
    },
  }
}

export function failedResult(failure: Failure): CallToolResult {
  return { content: [{ type: 'text', text: maskSecrets(String(failure)) }], isError: true }
}

function toMcpTool(form: ToolForm, effect: Effect): Tool {
  return {
    name: form.name,
    description: form.description,
    inputSchema: listable(schemaFor(form, false)),
    annotations:
      effect === 'read' ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: effect === 'destructive' },
  }
}

/**
 * Someone else's schema may hold what makes a client refuse the tool, or the whole list: a parameter given as `true`
 * or `false`, or a request to repeat one in an HTTP header, which was meant for their server.
 */
function listable(schema: JsonSchema): Tool['inputSchema'] {
  const isPlain = Object.values(schema.properties ?? {}).every(isRecord)
  if (isPlain && !JSON.stringify(schema).includes(HEADER_KEYWORD)) return schema as Tool['inputSchema']
  const properties = Object.entries<unknown>(schema.properties ?? {})
    .filter(([, property]) => property !== false)
    .map(([name, property]) => [name, isRecord(property) ? property : {}])
  return JSON.parse(JSON.stringify({ ...schema, properties: Object.fromEntries(properties) }), (key, value: unknown) =>
    key === HEADER_KEYWORD && !isRecord(value) ? undefined : value,
  )
}

export function embedded(mimeType: string, blob: string): ContentBlock {
  return { type: 'resource', resource: { uri: 'baibao://attachment', mimeType, blob } }
}

function toContent(attachment: Attachment): ContentBlock {
  const { mime_type: mimeType, base64: data } = attachment.toJSON()
  if (mimeType.startsWith('image/')) return { type: 'image', mimeType, data }
  if (mimeType.startsWith('audio/')) return { type: 'audio', mimeType, data }
  return embedded(mimeType, data)
}
