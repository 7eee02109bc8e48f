package org.hcasim.exec.rdmacm;

import java.util.Optional;
import org.hcasim.core.Time;
import org.hcasim.exec.call.Call;
import org.hcasim.exec.call.Errnos;
import org.hcasim.exec.rdmacm.CmEvent.EventType;
import org.hcasim.exec.rdmacm.CmMessage.Service;
import org.hcasim.exec.rdmacm.PortTable.Binding;
import org.jspecify.annotations.Nullable;

/**
 * An {@code rdma_cm_id}: its addresses, and the steps up to a request. Methods that return an int
 * give 0 or a negated errno.
 */
final class CmId {
  /** An estimate of an ARP exchange, and of a query to the subnet administrator. */
  private static final long RESOLVE_PS = 100 * Time.US;

  private enum State {
    IDLE,
    RESOLVING,
    ADDRESS_RESOLVED,
    ROUTE_RESOLVED,
    LISTENING,
    REQUESTED
  }

  final int handle;
  final Service service;
  final CmProcess process;
  final ConnectionManager manager;
  final Deadline deadline;
  CmChannel channel;
  CmAddress own = CmAddress.NONE;
  CmAddress peer = CmAddress.NONE;
  private State state = State.IDLE;
  private @Nullable Binding binding;
  private @Nullable Handshake handshake;

  CmId(CmProcess process, CmChannel channel, Service service) {
    this.process = process;
    this.manager = process.manager;
    this.handle = manager.network.newHandle();
    this.channel = channel;
    this.service = service;
    this.deadline = new Deadline(manager.scheduler);
  }

  boolean isListening() {
    return state == State.LISTENING;
  }

  Optional<Handshake> handshake() {
    return Optional.ofNullable(handshake);
  }

  int bind(CmAddress address, boolean reusable, boolean ipv6Only) {
    if (state != State.IDLE || binding != null) {
      return -Errnos.EINVAL;
    }
    if (!address.isWildcard()
        && !address.isLoopback()
        && !manager.addresses.contains(address.ip())) {
      return -Errnos.EADDRNOTAVAIL;
    }
    binding = manager.ports.bind(new Binding(this, address, reusable, ipv6Only)).orElse(null);
    if (binding == null) {
      return -Errnos.EADDRINUSE;
    }
    own = binding.address();
    return 0;
  }

  int listen() {
    if (binding == null || (state != State.IDLE && state != State.LISTENING)) {
      return -Errnos.EINVAL;
    }
    if (!manager.ports.isAlone(binding)) {
      return -Errnos.EADDRINUSE;
    }
    state = State.LISTENING;
    return 0;
  }

  int resolveAddress(CmAddress asked, int timeoutMs) {
    if (state != State.IDLE) {
      return -Errnos.EINVAL;
    }
    int error = binding == null ? bind(CmAddress.NONE, false, false) : 0;
    if (error != 0) {
      return error;
    }
    CmAddress target =
        asked.isWildcard() || asked.isLoopback() ? new CmAddress(sourceIp(0), asked.port()) : asked;
    Optional<CmAddress> source =
        manager
            .network
            .at(target)
            .map(found -> new CmAddress(sourceIp(found.addresses.indexOf(target.ip())), own.port()))
            .filter(from -> manager.network.connects(from, target));
    state = State.RESOLVING;
    if (source.isEmpty()) {
      process.program.notice("asked librdmacm for " + target.text() + ", to which no route leads.");
      long waitPs = target.isOnFabric() ? timeoutMs * Time.MS : 0;
      int status = target.isOnFabric() ? -Errnos.ETIMEDOUT : -Errnos.ENETUNREACH;
      finishAfter(Math.max(waitPs, RESOLVE_PS), State.IDLE, EventType.ADDR_ERROR, status);
      return 0;
    }
    own = source.get();
    peer = target;
    finishAfter(RESOLVE_PS, State.ADDRESS_RESOLVED, EventType.ADDR_RESOLVED, 0);
    return 0;
  }

  /** Unless it is bound to one, it takes the port on the peer's rail, or else the first. */
  private int sourceIp(int peersDevice) {
    return own.isOnFabric()
        ? own.ip()
        : manager.addresses.get(peersDevice < manager.addresses.size() ? peersDevice : 0);
  }

  int resolveRoute() {
    if (state != State.ADDRESS_RESOLVED) {
      return -Errnos.EINVAL;
    }
    state = State.RESOLVING;
    finishAfter(RESOLVE_PS, State.ROUTE_RESOLVED, EventType.ROUTE_RESOLVED, 0);
    return 0;
  }

  private void finishAfter(long delayPs, State next, EventType type, int status) {
    deadline.after(
        delayPs,
        () -> {
          state = next;
          report(type, status, Offer.NONE);
        });
  }

  int connect(Offer offer) {
    if (state != State.ROUTE_RESOLVED) {
      return -Errnos.EINVAL;
    }
    state = State.REQUESTED;
    handshake = Handshake.active(this, offer);
    return 0;
  }

  void receiveRequest(CmMessage request) {
    CmId passive = process.createId(channel, service);
    passive.own = request.to();
    passive.peer = request.from();
    passive.state = State.REQUESTED;
    passive.handshake = Handshake.passive(passive, request.connection());
    channel.add(new CmEvent(this, EventType.CONNECT_REQUEST, 0, request.offer(), passive));
  }

  void report(EventType type, int status, Offer offer) {
    channel.add(new CmEvent(this, type, status, offer, null));
  }

  /** Its events move with it, and so do the requests that the program has not seen. */
  void migrate(CmChannel target) {
    CmChannel former = channel;
    channel = target;
    for (CmEvent event : former.withdraw(this)) {
      target.add(event);
      if (event.request() != null) {
        event.request().migrate(target);
      }
    }
  }

  void destroy() {
    deadline.cancel();
    handshake().ifPresent(Handshake::abandon);
    if (binding != null) {
      manager.ports.release(binding);
    }
    for (CmEvent event : channel.withdraw(this)) {
      if (event.request() != null) {
        process.destroyId(event.request());
      }
    }
  }

  /** As {@code cm_get_ends} reads them. */
  void writeEnds(Call call) {
    call.put32(manager.addresses.indexOf(own.ip()));
    own.write(call);
    peer.write(call);
  }
}
