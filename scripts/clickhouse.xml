<!-- A ClickHouse for tests and benchmarks. Its folder and port are given on the command line. -->
<yandex>
    <logger><level>warning</level><console>1</console></logger>
    <listen_host>127.0.0.1</listen_host>
    <mark_cache_size>5368709120</mark_cache_size>
    <!-- Not UTC, so that SQL which depends on the server's zone gives wrong answers. -->
    <timezone>America/Los_Angeles</timezone>
    <users_config>config.xml</users_config>
    <profiles><default/></profiles>
    <quotas><default/></quotas>
    <users>
        <default>
            <password/>
            <networks><ip>127.0.0.1</ip></networks>
            <profile>default</profile>
            <quota>default</quota>
        </default>
        <duan>
            <password>p@ss word</password>
            <networks><ip>127.0.0.1</ip></networks>
            <profile>default</profile>
            <quota>default</quota>
        </duan>
    </users>
</yandex>
