import * as z from 'zod'
import { defineTool } from '../../runtime/tool.ts'

export const getCookies = defineTool({
  name: 'get_cookies',
  category: 'bot',
  description: '取某个域名的 Cookie。是登录凭据，不要外传',
  effect: 'read',
  role: 'owner',
  traits: ['locked', 'credential'],
  needs: { qq: 'getCookies' },
  input: z.object({ domain: z.string().min(1).max(253).optional().describe('默认 qun.qq.com') }),
  run: async ({ domain }, { qq }) => ({ cookies: await qq.api.getCookies(domain) }),
})

export const getCsrfToken = defineTool({
  name: 'get_csrf_token',
  category: 'bot',
  description: '取 CSRF Token（bkn）。是登录凭据，不要外传',
  effect: 'read',
  role: 'owner',
  traits: ['locked', 'credential'],
  needs: { qq: 'getCsrfToken' },
  input: z.object({}),
  run: async (_args, { qq }) => ({ token: await qq.api.getCsrfToken() }),
})
