package org.hcasim.lab.workload.rpc;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.node.Host;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpCaps;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.Status;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.Site;
import org.hcasim.lab.workload.endpoint.Endpoint;
import org.hcasim.lab.workload.endpoint.MessageBuffers;
import org.hcasim.lab.workload.meter.Meter;
import org.hcasim.lab.workload.plan.Plan;
import org.hcasim.lab.workload.receive.IncomingFlow;
import org.hcasim.lab.workload.receive.ReceiverThread;
import org.hcasim.lab.workload.send.Flow;
import org.hcasim.lab.workload.send.SendingHost;
import org.hcasim.lab.workload.send.SharedSendQueue;
import org.hcasim.lab.workload.setup.Connection;
import org.hcasim.lab.workload.setup.Protocol;
import org.hcasim.lab.workload.setup.QpGroup;
import org.hcasim.lab.workload.spec.ReceiverQpSpec;
import org.hcasim.lab.workload.spec.Registration;
import org.hcasim.lab.workload.spec.WorkloadSpec;
import org.hcasim.lab.workload.verify.Verification;

/** Sizes the queues for requests and responses, and makes the client and server of each flow. */
public final class RpcProtocol implements Protocol {
  /** Every driver grants this many; beyond it a server asks for no more than its client does. */
  private static final int AMPLE_SERVER_ENTRIES = 1024;

  private final Plan plan;
  private final WorkloadSpec spec;
  private final ReceiverQpSpec serverQp;
  private final Cluster cluster;
  private final Meter meter;
  private final Verification verification;
  private final Map<ReceiverThread, RpcServer> servers = new HashMap<>();
  private final Map<QueuePair, ServerQp> serverQps = new HashMap<>();

  public RpcProtocol(Plan plan, Cluster cluster, Meter meter, Verification verification) {
    this.cluster = cluster;
    this.plan = plan;
    this.spec = plan.spec();
    this.serverQp = spec.receiver().ownQp();
    this.meter = meter;
    this.verification = verification;
    BadKeyException.check(
        !spec.rpc().backendTime().varies()
            || (spec.registration() == Registration.NONE && !cluster.verifyData()),
        "rpc.backend_time",
        "cannot vary with registration or verify_data, which need responses in order; operations can do this under verify_data");
  }

  @Override
  public void checkDriver(Site site, Driver driver) {
    if (spec.registration() == Registration.REMOTE_INVALIDATE
        && !driver.supports(Opcode.SEND_WITH_INV)) {
      throw new BadKeyException(
          "registration", site.driverName() + " has no send with invalidate; use local_invalidate");
    }
  }

  /** The response, and the request's own completion, which may come after it. */
  @Override
  public int extraSenderCompletions() {
    return 2;
  }

  /** One for each response. A shared QP has no more requests outstanding than entries. */
  @Override
  public int senderReceives(QpGroup qp, int sendEntries) {
    return (int) Math.min(qp.windows(), qp.flows() > 1 ? sendEntries : Integer.MAX_VALUE);
  }

  /** One more than each window, since the next request can overtake the ACK of a response. */
  @Override
  public int receiverRequests(QpGroup qp) {
    long wanted = (qp.windows() + qp.flows()) * spec.rpc().entriesPerCall();
    return requireNonNullElse(
        serverQp.maxSendWr(),
        (int) Math.min(wanted, Math.max(AMPLE_SERVER_ENTRIES, plan.maxSendWr())));
  }

  @Override
  public QpCaps receiverCaps(QpGroup qp, int receives) {
    int sges = requireNonNullElse(serverQp.maxSendSge(), 1);
    return new QpCaps(receiverRequests(qp), receives, sges, 1, serverInlineBytes());
  }

  @Override
  public SharedSendQueue sharedQueue(SendingHost host, QpGroup qp, QpCaps granted) {
    int receives = responseReceives(qp, granted);
    return new SharedClientQueue(host, granted.maxSendWr(), receives, qp.windows() > receives);
  }

  @Override
  public Flow open(Connection connection) {
    Endpoint client = connection.sender().endpoint();
    Endpoint server = connection.receiver();
    int slots = connection.slots();
    MessageBuffers responses =
        verification.buffers(client.context, connection.sender().buffers(), slots);
    MessageBuffers lent =
        verification.buffers(client.context, connection.sender().buffers(), slots);
    MessageBuffers staging =
        verification.buffers(server.context, connection.receiverBuffers(), slots);

    long responseBytes = plan.grhBytes() + Math.max(1, spec.rpc().responseBytes());
    RpcFlow flow = new RpcFlow(connection, plan, responses, responseBytes, lent);
    flow.meter.expectReplies(spec.rpc().replyBytes(), spec.qp().type().isReliable());
    if (connection.senderQp().first().equals(connection.placement())) {
      flow.postReceives(responseReceives(connection.senderQp(), client.qp.granted()));
    }

    IncomingFlow incoming = connection.incoming();
    ServerQp qp =
        serverQps.computeIfAbsent(server.qp, key -> new ServerQp(key, flow.meter.target().view()));
    ServedFlow served =
        new ServedFlow(
            incoming,
            server,
            connection.receiverBuffers(),
            staging,
            qp,
            qp.add(flow.meter.atTarget()),
            flow.meter,
            (status, timePs) -> disconnect(flow, status, timePs));
    RpcServer thread = servers.computeIfAbsent(incoming.thread, this::newServer);
    incoming.handler = (message, receiveId) -> thread.accept(served, receiveId);
    return flow;
  }

  /** A real client hears this from its connection manager, whose packets are not modelled. */
  private void disconnect(RpcFlow client, Status status, long timePs) {
    Host server = client.meter.target().site().host();
    cluster.control(server, timePs, () -> client.abandon(status, cluster.engine().nowPs()));
  }

  private RpcServer newServer(ReceiverThread thread) {
    long inlineUpToBytes = plan.inlinesFrom(spec.memory().to()) ? serverInlineBytes() : 0;
    RpcServer server =
        new RpcServer(
            spec,
            meter,
            inlineUpToBytes,
            cluster.random().stream("service of " + plan.name() + " by thread " + servers.size()));
    thread.work = server;
    return server;
  }

  private int responseReceives(QpGroup qp, QpCaps granted) {
    return Math.min(senderReceives(qp, granted.maxSendWr()), granted.maxRecvWr());
  }

  private int serverInlineBytes() {
    return requireNonNullElse(
        serverQp.maxInlineBytes(), (int) Math.max(plan.maxInlineBytes(), plan.inlineUpToBytes()));
  }
}
