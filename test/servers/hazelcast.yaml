# A member that stays on loopback. Hazelcast's own defaults multicast, bind every interface and phone home.
hazelcast:
  cluster-name: omloop
  properties:
    hazelcast.phone.home.enabled: false
    hazelcast.socket.bind.any: false
    hazelcast.wait.seconds.before.join: 0
  network:
    port: { port: 18600, auto-increment: true, port-count: 20 }
    interfaces: { enabled: true, interfaces: [127.0.0.1] }
    join:
      auto-detection: { enabled: false }
      multicast: { enabled: false }
      tcp-ip: { enabled: false }
  jet: { enabled: true }
