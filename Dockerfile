# Uses the archive of `./dev package`. See docs/install.md.
FROM debian:12-slim AS unpacked
COPY build/skep-*-linux-*.tar.gz /tmp/
RUN mkdir /opt/skep && tar -xzf /tmp/skep-*.tar.gz -C /opt/skep --strip-components 1

FROM debian:12-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 9083 --create-home --home-dir /var/lib/skep skep \
 && mkdir /etc/skep
COPY --from=unpacked /opt/skep /opt/skep
ENV PATH=/opt/skep/bin:$PATH HIVE_CONF_DIR=/etc/skep XDG_DATA_HOME=/var/lib
USER 9083
VOLUME /var/lib/skep
EXPOSE 9083
ENTRYPOINT ["skep"]
CMD ["serve", "--host", "0.0.0.0"]
