const CONTEXT = "import { getBuiltinToolContext } from '../../src/mcp/BuiltinMcpServer.js'"
const strings = (...keys: string[]) =>
  JSON.stringify({
    type: 'object',
    properties: Object.fromEntries(keys.map((key) => [key, { type: 'string' }])),
    required: keys,
  })

/** Tool files in each shape that chatai-plugin documents or loads. The forecast asks `weatherUrl`. */
export const chataiFiles = (weatherUrl: string) => ({
  'data/tools/greet.js': `export default {
    name: 'greet', description: '跟人打招呼', inputSchema: ${strings('name')},
    handler: async (args) => { console.log('[greet] 收到', args); return { text: args.name + '，早！', hidden: 1 } },
  }`,
  'data/tools/forecast.js': `export default {
    name: 'get_weather', description: '看天气', inputSchema: ${strings('city')},
    handler: async ({ city }) => {
      try {
        const sky = await (await fetch('${weatherUrl}/?q=' + encodeURIComponent(city))).json()
        return { text: city + sky.condition, ...sky }
      } catch (error) { throw new Error('没查到：' + error.message) }
    },
  }`,
  'data/tools/people.js': `${CONTEXT}
  export default [
    { name: 'who_asks', description: '谁在问', inputSchema: { type: 'object', properties: {} }, handler: async () => {
      const ctx = getBuiltinToolContext()
      const event = ctx.getEvent()
      if (!event) return { error: '不在聊天里' }
      return { userId: event.user_id, groupId: event.group_id, nickname: event.sender?.nickname, isMaster: ctx.isMaster }
    } },
    { name: 'post', description: '往群里贴一句', inputSchema: ${strings('group_id', 'message')}, handler: async (args) => {
      await getBuiltinToolContext().getBot().pickGroup(args.group_id).sendMsg(args.message)
      return { success: true, text: '贴好了' }
    } },
  ]`,
  'data/tools/run-forms.js': `import { CustomTool } from './CustomTool.js'
  class Classy extends CustomTool { name = 'classy'; function = { description: '类', parameters: {} }; run() { return this.name } }
  export default [
    new Classy(),
    { function: { name: 'nested', description: '嵌套', parameters: ${strings('a')} }, run: ({ a }, ctx) => [a, ctx.isMaster()] },
    { name: 'flat', description: '平铺', parameters: {}, run: () => ({ image: { base64: 'AAAA', mimeType: 'image/gif' } }) },
  ]`,
})
