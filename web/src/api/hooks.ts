import { notifications } from '@mantine/notifications'
import { keepPreviousData, QueryClient, useMutation, useQuery } from '@tanstack/react-query'
import { api, type Input, type Operation, type Output } from './client.ts'

export const queryClient = new QueryClient({
  // The host is often on this very machine, whatever the browser thinks of the network.
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', staleTime: 1000 },
    mutations: { networkMode: 'always' },
  },
})

interface ReadOptions<Data> {
  /** Milliseconds between looks, which may depend on the last answer. */
  every?: number | ((last: Data | undefined) => number)
  enabled?: boolean
  /** Shows the last answer until the next one comes, as a list that is being filtered should. */
  smooth?: boolean
}

export function useApi<Name extends Operation>(
  name: Name,
  input: Input<Name>,
  options: ReadOptions<Output<Name>> = {},
) {
  const { every } = options
  return useQuery<Output<Name>>({
    queryKey: [name, input],
    queryFn: () => api(name, input),
    refetchInterval: typeof every === 'function' ? ({ state }) => every(state.data) : every,
    enabled: options.enabled,
    placeholderData: options.smooth ? keepPreviousData : undefined,
  })
}

/** Asks once for as long as it is shown, for a request that does something. `refetch` asks again. */
export function useOnce<Name extends Operation>(name: Name, input: Input<Name>, enabled = true) {
  return useQuery<Output<Name>>({
    queryKey: [name, input],
    queryFn: () => api(name, input),
    staleTime: 'static',
    gcTime: 0,
    enabled,
  })
}

export const announce = (message: string) => notifications.show({ color: 'green', message, autoClose: 2000 })

export const complain = (message: string) =>
  notifications.show({ color: 'red', message, autoClose: 10_000, className: 'verbatim' })

/** Any change may show anywhere, so everything on the page is read again. */
export const refresh = () => queryClient.invalidateQueries({ predicate: ({ queryKey }) => !SLOW.includes(queryKey[0]) })

/** These wait for QQ, or never change. */
const SLOW: unknown[] = ['GET /qq/groups', 'GET /qq/members', 'GET /qq/people', 'GET /qq/names', 'GET /config/schema']

interface ActionOptions {
  done?: string
  /** The caller shows the error itself. */
  quiet?: boolean
}

export function useTask<Argument, Result>(
  run: (argument: Argument) => Promise<Result>,
  { done, quiet }: ActionOptions = {},
) {
  return useMutation({
    mutationFn: run,
    onSuccess: () => done && announce(done),
    onError: (error) => quiet || complain(error.message),
    onSettled: refresh,
  })
}

export function useAction<Name extends Operation>(name: Name, options?: ActionOptions) {
  return useTask((input: Input<Name>) => api(name, input), options)
}
