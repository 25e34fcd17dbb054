import { useQuery } from '@tanstack/react-query'
import { lazy, Suspense } from 'react'
import { useRoute } from 'wouter'
import { ApiError, api } from '../api/client.ts'
import { Loaded, Waiting } from '../components/layout.tsx'
import { Shell } from './shell.tsx'

const Login = lazy(() => import('./login.tsx'))

/** Null when logged out: as data rather than an error, it stays put while the next look is under way. */
function lookAtHost() {
  return api('GET /status', {}).catch((error) => {
    if (error instanceof ApiError && error.status === 401) return null
    throw error
  })
}

/** Shows the panel to whoever is logged in, and the way in to everyone else. */
export function Gate() {
  const status = useQuery({
    queryKey: ['GET /status', {}],
    queryFn: lookAtHost,
    // Sooner while someone may be waiting for a connection.
    refetchInterval: ({ state: { data } }) =>
      data?.isSimulated || data?.accounts.some(({ online }) => !online) ? 1500 : 5000,
  })
  const [, link] = useRoute('/login/:code')
  const login = (
    <Suspense fallback={<Waiting />}>
      <Login code={link?.code} />
    </Suspense>
  )
  if (link || status.data === null) return login
  return <Loaded query={status}>{(data) => data && <Shell status={data} problem={status.error?.message} />}</Loaded>
}
