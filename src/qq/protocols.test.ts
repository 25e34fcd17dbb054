import { expect, test } from 'vitest'
import { milkyConnection } from './milky/protocol.ts'
import { officialConnection } from './official/protocol.ts'
import { onebotConnection } from './onebot/protocol.ts'

test('the log names a connection by its protocol and addresses, with no secret', () => {
  const connections = [
    onebotConnection({ ws_url: 'ws://127.0.0.1:3001/?access_token=kept-out-of-logs' }),
    onebotConnection({ http_url: 'http://127.0.0.1:3000', listen: '127.0.0.1:6199' }),
    milkyConnection({ url: 'ws://127.0.0.1:3010/event?access_token=kept-out-of-logs' }),
    officialConnection({ app_id: '100000001', app_secret: 'kept-out-of-logs' }),
  ]
  expect(connections.map(({ description }) => description)).toEqual([
    'OneBot，ws://127.0.0.1:3001',
    'OneBot，http://127.0.0.1:3000，监听 127.0.0.1:6199',
    'Milky，http://127.0.0.1:3010',
    'QQ 官方机器人，AppID 100000001',
  ])
  // Released homes know their accounts by this.
  expect(connections[0].address).toBe('http=none ws=ws://127.0.0.1:3001 transport=auto timeout=10000ms')
})
