import { describe, expect, test } from 'vitest'
import { modelServer } from '../../test/support/model-server.ts'
import { payer, using, withBackup } from '../../test/support/models.ts'
import { modelFallback } from './fallback.ts'

describe('when a model fails', () => {
  test('repeats a transient failure', async () => {
    const { main, ask } = await withBackup()
    main.script({ status: 200, body: '{"choi' }, { status: 200, body: '<html>' }, '主力')
    expect(await ask()).toBe('主力')
    main.script({ status: 429 }, '主力')
    expect(await ask()).toBe('主力')
  })

  test('moves on after three tries, and names every cause when all fail', async () => {
    const { main, backup, ask } = await withBackup()
    main.otherwise = { status: 503 }
    expect([await ask(), main.hits]).toEqual(['备用', 3])
    backup.otherwise = { status: 404 }
    await expect(ask()).rejects.toThrow(/main\/a：HTTP 503.*\nbackup\/b：HTTP 404/)
  })

  test.each([
    [{ status: 401 }, 'key'],
    [{ status: 400, body: 'API key not valid' }, 'key'],
    [{ status: 402 }, 'balance'],
    [{ status: 400, body: 'You have reached your specified API usage limits.' }, 'balance'],
    [{ status: 200, body: { base_resp: { status_code: 1008, status_msg: 'insufficient balance' } } }, 'balance'],
    [{ status: 429, body: 'insufficient_quota' }, 'balance'],
    [{ status: 429, body: 'Free allocated quota exceeded. See error-code#token-limit' }, 'balance'],
    [{ status: 403, body: 'AllocationQuota.FreeTierOnly' }, 'balance'],
    [{ status: 403, body: 'billing_error' }, 'balance'],
    [{ status: 403, body: 'insufficient_user_quota' }, 'balance'],
    [{ status: 403, body: 'Sorry, your account balance is insufficient' }, 'balance'],
    [{ status: 400, body: 'User location is not supported for the API use.' }, 'region'],
    [{ status: 403, body: 'unsupported_country_region_territory' }, 'region'],
  ])('never repeats %j, and reports it once and on recovery', async (refusal, state) => {
    const { main, scope, ask } = await withBackup()
    const incidents = []
    scope.use(modelFallback).incidents.on((incident) => incidents.push(incident.state))
    main.script(refusal, refusal, '主力', '主力')
    expect([await ask(), await ask(), await ask(), await ask()]).toEqual(['备用', '备用', '主力', '主力'])
    expect(incidents).toEqual([state, 'recovered'])
  })

  test.each([
    [{ status: 403, body: 'Your input was flagged: 余额不足' }, 'rejected', 1],
    [{ status: 500, body: 'sensitive_words_detected' }, 'rejected', 1],
    [{ status: 500, body: 'no user query found in messages' }, 'rejected', 1],
    [{ status: 429, body: 'Request too large for m on tokens per min (TPM)' }, 'rejected', 1],
    [{ status: 200, body: { error: { code: 400, message: 'too long' } } }, 'rejected', 1],
    [{ status: 200, body: { base_resp: { status_msg: 'context window exceeds limit' } } }, 'rejected', 1],
    [{ status: 429, body: 'insufficient_quota, see model-studio/error-code#token-limit' }, 'transient', 3],
    [{ status: 529, headers: { 'retry-after': '60', 'retry-after-ms': '1' } }, 'transient', 3],
    [{ status: 529, headers: { 'x-should-retry': 'false' } }, 'transient', 1],
    [{ status: 503, headers: { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' } }, 'transient', 1],
  ])('takes %j as %s, after %i tries', async (refusal, reason, tries) => {
    const server = await modelServer()
    server.otherwise = refusal
    await expect(using(server.settings()).ask()).rejects.toMatchObject({ reason })
    expect(server.hits).toBe(tries)
  })

  test('lets a model that hung rest at the back of the list', async () => {
    const { main, llm, ask } = await withBackup()
    main.otherwise = () => new Promise(() => {})
    await llm.ask({ text: '你好' }, { payer, timeout: 300 }).catch(() => {})
    expect([await ask(), main.hits]).toEqual(['备用', 1])
  })

  test('stops when the caller gives up', async () => {
    const { main, backup, llm } = await withBackup()
    const caller = new AbortController()
    main.otherwise = () => new Promise(() => caller.abort(new Error('不等了')))
    await expect(llm.ask({ text: '你好' }, { payer, signal: caller.signal })).rejects.toThrow('不等了')
    expect(backup.hits).toBe(0)
  })

  test('says how to add a model when there is none', async () => {
    await expect(using({}).ask()).rejects.toMatchObject({
      kind: 'unsupported',
      hint: expect.stringContaining('models.chat'),
    })
  })
})
