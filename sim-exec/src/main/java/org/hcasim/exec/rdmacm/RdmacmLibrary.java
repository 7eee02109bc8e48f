package org.hcasim.exec.rdmacm;

import java.util.List;
import java.util.function.ToIntBiFunction;
import org.hcasim.core.Time;
import org.hcasim.exec.call.Call;
import org.hcasim.exec.call.Calls;
import org.hcasim.exec.call.Errnos;
import org.hcasim.exec.call.Library;
import org.hcasim.exec.call.PerProcess;
import org.hcasim.exec.rdmacm.CmMessage.Service;
import org.hcasim.fabric.Fabric;
import org.hcasim.hca.node.Host;

/** librdmacm for the programs of one run. */
public final class RdmacmLibrary implements Library {
  /** An estimate of a system call that does not reach the adapter. */
  private static final long CALL_PS = Time.US;

  private final PerProcess<CmProcess> processes;

  public RdmacmLibrary(List<Host> hosts, Fabric fabric) {
    CmNetwork network = new CmNetwork(hosts, fabric);
    processes =
        new PerProcess<>(
            program -> new CmProcess(program, network.of(program.host().host())), CmProcess::ended);
  }

  @Override
  public void define(Calls calls) {
    // It is free, so that a loop that asks for events in vain counts as waiting.
    calls.define("rdma_get_cm_event", call -> processes.of(call).takeEvent(call));
    defineObjects(calls);
    defineAddresses(calls);
    defineHandshake(calls);
  }

  private void defineObjects(Calls calls) {
    onProcess(
        calls, "rdma_create_event_channel", (call, process) -> process.createChannel(call.get32()));
    onProcess(
        calls,
        "rdma_destroy_event_channel",
        (call, process) -> {
          process.destroyChannel(call.get32());
          return 0;
        });
    onProcess(
        calls,
        "rdma_create_id",
        (call, process) -> {
          CmChannel channel = process.channel(call.get32());
          return process.createId(channel, new Service(call.get32(), call.get32() != 0)).handle;
        });
    onProcess(
        calls,
        "rdma_destroy_id",
        (call, process) -> {
          process.destroyId(call.get32());
          return 0;
        });
    onId(
        calls,
        "rdma_migrate_id",
        (call, id) -> {
          id.migrate(id.process.channel(call.get32()));
          return 0;
        });
  }

  private void defineAddresses(Calls calls) {
    onId(
        calls,
        "rdma_bind_addr",
        (call, id) -> {
          int result = id.bind(CmAddress.read(call), call.get32() != 0, call.get32() != 0);
          id.writeEnds(call);
          return result;
        });
    onId(
        calls,
        "rdma_resolve_addr",
        (call, id) -> id.resolveAddress(CmAddress.read(call), call.get32()));
    onId(calls, "rdma_resolve_route", (call, id) -> id.resolveRoute());
    onId(calls, "rdma_listen", (call, id) -> id.listen());
  }

  private void defineHandshake(Calls calls) {
    onId(calls, "rdma_connect", (call, id) -> id.connect(Offer.read(call)));
    onHandshake(calls, "rdma_accept", (call, end) -> end.accept(Offer.read(call)));
    onHandshake(calls, "rdma_reject", (call, end) -> end.reject(call.get32(), Offer.read(call)));
    onHandshake(calls, "rdma_establish", (call, end) -> end.establish());
    onHandshake(calls, "rdma_notify", (call, end) -> end.notifyEstablished());
    onHandshake(calls, "rdma_disconnect", (call, end) -> end.disconnect());
  }

  private void onHandshake(Calls calls, String name, ToIntBiFunction<Call, Handshake> handler) {
    onId(
        calls,
        name,
        (call, id) ->
            id.handshake().map(end -> handler.applyAsInt(call, end)).orElse(-Errnos.EINVAL));
  }

  private void onId(Calls calls, String name, ToIntBiFunction<Call, CmId> handler) {
    onProcess(calls, name, (call, process) -> handler.applyAsInt(call, process.id(call.get32())));
  }

  private void onProcess(Calls calls, String name, ToIntBiFunction<Call, CmProcess> handler) {
    calls.define(
        name,
        call -> {
          call.cpu().spend(CALL_PS);
          return handler.applyAsInt(call, processes.of(call));
        });
  }
}
