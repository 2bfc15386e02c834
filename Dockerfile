FROM python:3.11-slim AS build
# Only training and evaluation import these. With --build-arg LEAVE_OUT= the image has them too.
ARG LEAVE_OUT="matplotlib|openai|scikit-learn|scipy"
WORKDIR /src
COPY pyproject.toml ./
# Every dependency has a wheel, so neither stage needs a compiler.
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" \
        | grep -vE "^($LEAVE_OUT)[^a-z0-9-]" > requirements.txt \
    && python -m venv /opt/copydesk \
    && /opt/copydesk/bin/pip install --no-cache-dir --only-binary :all: --requirement requirements.txt
COPY README.md LICENSE* ./
COPY app app
COPY models models
RUN /opt/copydesk/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
COPY --from=build /opt/copydesk /opt/copydesk
ENV PATH=/opt/copydesk/bin:$PATH COPYDESK_HOST=0.0.0.0 COPYDESK_PORT=8000
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['COPYDESK_PORT'])); c.request('GET', '/ready'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["copydesk"]
CMD ["serve"]
