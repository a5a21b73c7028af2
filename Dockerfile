FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 LSQ_HOST=0.0.0.0 PORT=8050 LSQ_CACHE_DIR=/home/lsq/cache
WORKDIR /srv/lsq
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
RUN useradd --create-home --uid 10001 lsq

COPY app.py gunicorn.conf.py ./
COPY assets assets
COPY docs docs
COPY lsq_core lsq_core
COPY lsq_ui lsq_ui
USER 10001
# With no network this only prints where to get the fly data.
RUN python app.py --fetch

EXPOSE 8050
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:%s/healthz' % os.environ['PORT'], timeout=5)"]
CMD ["gunicorn", "app:server"]
