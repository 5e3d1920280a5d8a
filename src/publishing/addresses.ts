// A webhook must not let a graph's admin reach the network that the server stands in.
import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { quoted, Refusal } from "../common/refusal.js";

/** The only part of IPv6 that is given out. The library takes the rest for public too, such as `::127.0.0.1`. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}

function privateRefusal(host: string): Refusal {
  const advice = "TAXOGRAFT_PRIVATE_WEBHOOKS=true allows those";
  return new Refusal("INVALID", `${quoted(host)} is a private address. ${advice}.`, ["url"]);
}

/** For what can be told without a look-up. `hostname` is as a URL has it. */
export function refusePrivateHost(hostname: string): void {
  const host = hostname.replace(/^\[(.*)\]$/, "$1");
  const isPrivate = ipaddr.isValid(host) ? !isPublicAddress(host) : /(^|\.)localhost\.?$/.test(host);
  if (isPrivate) throw privateRefusal(host);
}

/** Checks the very addresses that are connected to, since a name can point elsewhere by the next look-up. */
export const publicLookup: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, { ...options, all: true }, (error, addresses) => {
    if (error) callback(error, []);
    else if (!addresses.every(({ address }) => isPublicAddress(address))) callback(privateRefusal(hostname), []);
    else if (options.all) callback(null, addresses);
    else callback(null, addresses[0].address, addresses[0].family);
  });
};
