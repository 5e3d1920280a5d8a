import { useEffectEvent, useLayoutEffect } from "react";
import type { BlockerFunction } from "react-router";

/** For each piece of unsaved work on the screen: whether a navigation would lose it. */
const guards = new Set<BlockerFunction>();

const leavesPage: BlockerFunction = ({ currentLocation, nextLocation }) =>
  currentLocation.pathname !== nextLocation.pathname;

/**
 * While `hasWork`, asks before a reload, a closed tab, and any link or Back that `isLostBy`. By default those are the
 * ones that lead to another page, so a filter can still change. Any number of these can be active at once.
 */
export function useUnsavedWork(hasWork: boolean, isLostBy = leavesPage): void {
  const isLostNowBy = useEffectEvent(isLostBy);
  // An ordinary effect ends some time after its dialog has gone, and would meanwhile ask about work that is saved.
  useLayoutEffect(() => {
    if (!hasWork) return;
    const guard: BlockerFunction = (navigation) => isLostNowBy(navigation);
    const ask = (event: Event): void => event.preventDefault();
    guards.add(guard);
    addEventListener("beforeunload", ask);
    return () => {
      guards.delete(guard);
      removeEventListener("beforeunload", ask);
    };
  }, [hasWork]);
}

export const losesWork: BlockerFunction = (navigation) => [...guards].some((guard) => guard(navigation));
